// A run, held against the tensors that another implementation wrote to files.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/compare/flow.h"
#include "analysis/compare/results.h"
#include "analysis/compare/runner.h"

namespace tl::compare {

struct Dump {
  std::string name;
  std::uint64_t bytes = 0;
  // Of an array; nothing for raw bytes.
  std::optional<std::int64_t> elements;
  // An array as it is, and raw bytes as a list of uint8.
  std::function<Tensor()> read;
};

// For each dump the value that it holds, or none.
std::vector<ValueId> place_dumps(const Flow& flow, std::span<const Dump> dumps);

// Each dump is read when the run reaches its value, and then dropped. Throws `usage` if none holds a computed value.
ValueDiff dump_diff(const Flow& flow, const Runner& runner, std::span<const Dump> dumps,
                    std::span<const ValueId> places, const Tolerances& tolerances);

}  // namespace tl::compare
