// One instruction, ready to run.
#pragma once

#include <functional>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>

#include "kernels/bounds.h"
#include "program/program.h"
#include "runtime/memory.h"
#include "runtime/ops/filter.h"

namespace tl::runtime {

struct PreparedFilter {
  PreparedFilter(MemoryBudget& budget, Filter prepared)
      : reservation(budget, prepared.byte_size()), filter(std::move(prepared)) {}

  Reservation reservation;
  Filter filter;
};

struct Step {
  const Instruction* instruction = nullptr;
  Vars outputs;                            // Those of the last instruction that was fused into it.
  kernels::Bounds<float> bounds;           // A fused clamp.
  std::unique_ptr<PreparedFilter> filter;  // The constant weights of a Conv or MatMul, with their bias.
  Vars last_reads;                         // What no later step of its block reads.
};

// Whether its results follow from its operands alone, and it has no other effect.
bool is_pure(const Primitive& primitive);

// For a pure step. An operand that nobody else holds may be used up.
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

}  // namespace tl::runtime
