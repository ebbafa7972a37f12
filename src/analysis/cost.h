// What a model takes to store and to run. docs/cli.md defines the figures for users.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/model.h"
#include "program/program.h"

namespace tl {

struct Figure {
  std::uint64_t amount = 0;
  bool is_complete = true;  // Otherwise an unknown shape or operator makes it a lower bound.

  bool operator==(const Figure&) const = default;
};

struct Cost {
  // A constant counts once, for the first node that computes with it.
  Figure parameters;
  Figure weight_bytes;
  // Of convolutions and matrix products. A loop's body counts once.
  Figure multiply_accumulates;
  // Of the values that are live while the node runs, in the file's order. In the total: the peak.
  Figure activation_bytes;
};

// One of the figures of a Cost, for code that shows them all alike.
struct CostColumn {
  std::string_view key;  // In JSON and CSV.
  std::string_view title;
  Figure Cost::* figure;
  bool is_bytes;

  // "1,234", "1.2 kB", "at least 1,234", "unknown"
  std::string text_of(const Cost& cost) const;
};

inline constexpr std::array<CostColumn, 4> cost_columns{{
    {"parameters", "Parameters", &Cost::parameters, false},
    {"weight_bytes", "Weights", &Cost::weight_bytes, true},
    {"multiply_accumulates", "Multiply-adds", &Cost::multiply_accumulates, false},
    {"peak_activation_bytes", "Peak activations", &Cost::activation_bytes, true},
}};

struct ModelCost {
  Cost total;
  std::vector<Cost> nodes;  // By node index. Trivially copyable, so that they cross from a worker as they are.
};

// The program is the one that shape inference lowered.
ModelCost cost_of(const Model& model, const Program& program);

}  // namespace tl
