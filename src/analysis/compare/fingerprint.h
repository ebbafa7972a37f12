// Two kilobytes of each value of a run: enough to find its partner, so that no run has to be kept whole.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "analysis/compare/flow.h"
#include "analysis/compare/runner.h"

namespace tl::compare {

struct Fingerprint {
  // What its elements are. Narrow integers with no scale may stand for reals; wide ones are indices or accumulators.
  enum class Numbers : std::uint8_t { reals, bare, wide };

  Shape shape;
  std::size_t size = 0;
  DType dtype = DType::unknown;
  Numbers numbers = Numbers::reals;
  double magnitude = 0;  // The root mean square of all elements.
  // As the elements lie, and with the channels moved last; the second is empty where that is the same.
  std::array<std::vector<float>, 2> samples;
};

// By value index. Nothing for a value that is not live, or that lies in a branch or a loop.
using Fingerprints = std::vector<std::optional<Fingerprint>>;

// A value that is given has the fingerprint of what was given.
Fingerprints fingerprints_of(const Flow& flow, const Runner& runner, const Tensors& given = {});

// The error as a share of the deviation, in the layout that suits best: 0 for equal values, above 1 for unrelated ones.
double distance_between(const Fingerprint& a, const Fingerprint& b);

}  // namespace tl::compare
