#pragma once

#include <memory>
#include <vector>

#include "runtime/tuned/facts.h"

namespace tl::runtime {

struct MadeKernel {
  std::unique_ptr<Kernel> kernel;
  Vars inputs;
};

// Steps that run as one. The head and the members have results of one size, which only members read, but for the last.
struct Group {
  Step* pad = nullptr;  // Of the head's input.
  Step* head = nullptr;
  std::vector<Step*> members;  // Steps that can be chained, in their order.
};

MadeKernel fused_kernel(const Facts& facts, const Group& group, const NameNode& name_node);

// For a step that only moves elements to places that are known. No kernel for any other.
MadeKernel copy_kernel(const Facts& facts, const Plan& plan, const Step& step);

}  // namespace tl::runtime
