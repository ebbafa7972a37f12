// Recurrent layers are composed: see composite/recurrent.h.
#pragma once

#include "program/primitives/common.h"

namespace tl::prim {

// (scores [N, T, C], lengths [N], blank) -> (int64 classes [N, T], filled up with -1; their int64 counts [N])
struct CtcGreedyDecode {
  bool merge_repeated = true;
};

// (logits [N, T, C], logit lengths [N], labels [N, L], label lengths [N], blank) -> negative log likelihoods [N]
struct CtcLoss {
  bool collapse_labels = false;  // Equal neighbours among the labels count once.
  bool unique_labels = false;    // Only the first of each label counts.
  bool merge_repeated = true;
};

// (steps [T, N, beams], parents [T, N, beams], lengths [N], end token) -> the whole beams [T, N, beams]
struct GatherTree {};

// (ascending [..., K], values [..., M]) -> for each value, as int64, how many entries are smaller. Both have one type.
// With one axis, `ascending` serves values of any shape.
struct SearchSorted {
  bool counts_equal = false;  // Or equal.
};

// (x) -> (its distinct slices along the axis; int64: where each first occurs, which one each slice of x is, and how
// often each occurs)
struct Unique {
  std::int64_t axis = 0;
  bool sorted = true;  // Otherwise in the order of their first occurrence.
};

}  // namespace tl::prim
