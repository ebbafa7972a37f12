// A Program with all the work done that does not depend on the inputs' elements.
#pragma once

#include <optional>
#include <vector>

#include "core/limits.h"
#include "runtime/step.h"
#include "runtime/tuned/arena.h"

namespace tl::runtime {

struct PlanOptions {
  bool reference = false;  // Use the plain kernels only, and fuse nothing.
  std::uint64_t memory_limit = limits::run_memory_bytes;
  NameNode name_node;  // For errors.
  Vars observed;  // Constants, or variables of the entry block: each is computed, and shown to RunControl::observe.
};

// Dead instructions are gone, constant ones are folded, and weights are read and packed.
struct Plan {
  Plan(Program source, PlanOptions settings);

  // Takes back one read of each, and lets go of the constants that nothing reads any more.
  void forget_reads(const Vars& variables, ReadCounts& reads);

  const Program program;
  const PlanOptions options;
  MemoryBudget budget;
  HeldList constants;                     // For each variable; null where a run computes it.
  std::vector<std::vector<Step>> blocks;  // The steps of each block.
  std::optional<Arena> arena;
};

}  // namespace tl::runtime
