// Compares linked values in full, a batch at a time, and reruns each layer of B on A's input.
#pragma once

#include <optional>
#include <vector>

#include "analysis/compare/arrangement.h"
#include "analysis/compare/links.h"
#include "analysis/compare/results.h"

namespace tl::compare {

// One model, and its run on the input.
struct Run {
  const Flow& flow;
  const Runner& runner;
  const Fingerprints& prints;
};

struct Measure {
  std::optional<Agreement> total;  // As in ValuePair.
  std::optional<Agreement> own;
  ChannelMove move = ChannelMove::none;
  bool is_fitted = false;
  double step = 0;  // As in Overlay.
  bool share_steps = false;
  std::optional<Agreement> best;  // That B's type and scale can reach, where they are integers and differ from A.
};

// One for each link. A batch holds about `batch_elements` of each model, beside earlier values that later layers read.
std::vector<Measure> measure(const Run& a, const Run& b, std::span<const Link> links, std::size_t batch_elements);

}  // namespace tl::compare
