// Constants, read once for a digest, and again only where two digests differ.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/compare/flow.h"
#include "analysis/compare/hash.h"
#include "analysis/compare/results.h"

namespace tl::compare {

struct Digest {
  bool is_readable = false;
  Hash bytes = 0;
  Hash elements = 0;     // Of the numbers, in whatever order and type.
  double magnitude = 0;  // Their root mean square.
};

// One of the two models, with the way to its weights.
class Side {
 public:
  using ReadConstant = std::function<Tensor(ValueId)>;

  Side(const Model& source, ReadConstant read);

  const Model& model;
  const Flow flow;
  const ReadConstant read_constant;

  const Digest& digest_of(ValueId constant) const;
  // Why some constants could not be read; empty if all could.
  const std::string& reading_problem() const { return reading_problem_; }

 private:
  mutable std::vector<std::optional<Digest>> digests_;
  mutable std::string reading_problem_;
};

// Whether the numbers of the two can be held against each other: not so integers with no scale against reals.
bool are_comparable_weights(const Side& a, ValueId in_a, const Side& b, ValueId in_b);

// For comparable constants of the same size: "3 of 432 differ, by up to 0.25; the first at [0, 1, 2, 0]: 0.5 → 0.75".
// Empty if they agree within the tolerances, which allow for the rounding of the narrower type.
std::string weight_difference(const Side& a, ValueId in_a, const Side& b, ValueId in_b, const Tolerances& tolerances);

// The share of a number that storing it in this type may lose. For integers, 0.
double rounding_of(DType dtype);

// To four significant digits.
std::string brief_text(double number);

}  // namespace tl::compare
