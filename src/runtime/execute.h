#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "runtime/plan.h"

namespace tl::runtime {

// What earlier runs wrote, by the name of the slot.
using State = std::map<std::string, Tensor>;

struct RunControl {
  std::uint64_t loop_limit = limits::loop_steps;  // For the steps of all loops together.
  // Counts the steps of the entry block, and is also called in each step of a loop. It may throw to end the run.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress;
  // Sees each of PlanOptions::observed as soon as it is known.
  std::function<void(Var, const Tensor&)> observe;
  // Is told how long each step of the entry block took.
  NoteTime note_time;
};

// Takes the entry block's parameters and gives its results. A run that fails leaves the state as it was.
std::vector<Tensor> execute(Plan& plan, std::vector<Tensor> inputs, State& state, const RunControl& control = {});

}  // namespace tl::runtime
