// Runs a plan whose steps all have kernels, from the caller's inputs into the caller's outputs. It allocates nothing.
#pragma once

#include <vector>

#include "runtime/execute.h"

namespace tl::runtime {

class StraightRun {
 public:
  static bool serves(const Plan& plan, std::span<const TensorType> inputs);

  // The plan must outlive it.
  explicit StraightRun(Plan& plan);

  // Call these for each parameter and result of the entry block, before each run. An input has the type that was
  // served; an output of another type than its result is replaced.
  void read_from(std::size_t parameter, const Tensor& input);
  void write_to(std::size_t result, Tensor& output);
  void run(const RunControl& control = {});

 private:
  Plan& plan_;
  std::vector<const std::byte*> sources_;  // For each variable.
  std::vector<std::byte*> targets_;
};

}  // namespace tl::runtime
