// One or more instructions, ready to run.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>

#include "program/program.h"
#include "runtime/memory.h"
#include "runtime/tuned/kernel.h"

namespace tl::runtime {

struct Tuned {
  Tuned(MemoryBudget& budget, std::unique_ptr<Kernel> made, std::size_t operands)
      : reservation(budget, made->held_bytes()), kernel(std::move(made)), addresses(operands) {}

  Reservation reservation;
  std::unique_ptr<Kernel> kernel;
  std::vector<const std::byte*> addresses;  // Of its operands, during a run.
};

struct Step {
  const Instruction* instruction = nullptr;  // The first, if it stands for several.
  Vars inputs;
  Vars outputs;
  std::unique_ptr<Tuned> tuned;
  Vars last_reads;  // What no later step of its block reads.
};

// For each variable, how many steps, block results and observers read it.
using ReadCounts = std::vector<std::uint32_t>;

// Whether its results follow from its operands alone, and it has no other effect.
bool is_pure(const Primitive& primitive);

// For a pure step that is not tuned. An operand that nobody else holds may be used up.
HeldList evaluate_step(const Step& step, const HeldList& operands, MemoryBudget& budget, bool reference);

using NameNode = std::function<std::string(NodeId)>;

// Runs the action, and names the node in what it throws.
template <class Action>
void on_behalf_of(NodeId node, const NameNode& name_node, const Action& action) {
  try {
    try {
      action();
    } catch (const std::bad_alloc&) {
      fail_over_limit("there is no more memory");
    } catch (const std::length_error&) {
      fail_over_limit("it needs more memory than can be addressed");
    }
  } catch (Error& error) {
    if (node && name_node) error.name_node(name_node(node));
    throw;
  }
}

using NoteTime = std::function<void(NodeId, double milliseconds)>;

// The same for the work of a step, whose time is noted if anyone asks.
template <class Action>
void run_timed(const Step& step, const NameNode& name_node, const NoteTime& note_time, const Action& action) {
  using Clock = std::chrono::steady_clock;
  const NodeId node = step.instruction->node;
  const auto start = note_time ? Clock::now() : Clock::time_point();
  on_behalf_of(node, name_node, action);
  if (note_time) note_time(node, std::chrono::duration<double, std::milli>(Clock::now() - start).count());
}

}  // namespace tl::runtime
