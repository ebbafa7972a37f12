#include "formats/openvino/lower/boxes.h"

#include <limits>

#include "program/composite/arrange.h"
#include "program/composite/axes.h"

namespace tl::openvino {
namespace {

constexpr double no_score = -std::numeric_limits<double>::infinity();

Var order_of(Builder& b, Var keys, bool largest_first) {
  return b.emit_all(prim::TopK{.largest = largest_first}, {keys, b.shape_of(keys)})[1];
}

}  // namespace

Var first_corners(Builder& b, Var boxes) { return b.slice(boxes, -1, 0, 2); }

Var last_corners(Builder& b, Var boxes) { return b.slice(boxes, -1, 2, 4); }

Var extents_of(Builder& b, Var boxes, double last_pixel) {
  return b.add(b.subtract(last_corners(b, boxes), first_corners(b, boxes)), last_pixel);
}

Var areas_of(Builder& b, Var extents) { return b.reduce(prim::ReduceOp::product, extents, {-1}, false); }

Var ruled_out_where(Builder& b, Var condition, Var scores) { return b.select(condition, no_score, scores); }

Var places_where(Builder& b, Var condition) { return squeeze(b, b.emit(prim::NonZero{}, {condition}), {0}); }

Choices Choices::rows(Builder& b, Var places) const {
  return {b.gather(image, places, 0), b.gather(label, places, 0), b.gather(box, places, 0), b.gather(score, places, 0)};
}

Choices Choices::ascending_by(Builder& b, Var Choices::* column) const {
  return rows(b, order_of(b, this->*column, false));
}

Choices Choices::best_first(Builder& b) const { return rows(b, order_of(b, score, true)); }

Var Choices::starts(Builder& b, Var image_count) const {
  return b.emit(prim::SearchSorted{}, {image, b.iota(b.add(image_count, 1))});
}

Var Choices::counts(Builder& b, Var image_count) const {
  const Var bounds = starts(b, image_count);
  return b.subtract(b.slice(bounds, 0, 1, slice_end), b.slice(bounds, 0, 0, -1));
}

// A box that is turned inside out gets no area, and so overlaps nothing.
Choices suppress(Builder& b, Var boxes, Var scores, std::int64_t most_per_label, const Overlap& overlap) {
  const Var first = first_corners(b, boxes);
  const Var outlines = b.concat({first, b.maximum(b.add(last_corners(b, boxes), overlap.last_pixel), first)}, -1);
  const Vars found = b.emit_all(prim::NonMaxSuppression{.suppress_at_threshold = overlap.suppresses_at_threshold},
                                {outlines, scores, b.index(most_per_label < 0 ? slice_end : most_per_label),
                                 b.scalar(DType::float32, overlap.threshold), b.scalar(DType::float32, no_score)});
  const Vars columns = unstack(b, found[0], 1);
  return {columns[0], columns[1], columns[2], found[1]};
}

Var filled_up(Builder& b, Var rows, std::int64_t count) {
  const Var row_shape = b.sizes_of(rows, axes_between(1, b.rank(rows)));
  const Var shape = b.join_lists({{count}, row_shape});
  const Var longer = b.concat({rows, b.full(b.dtype(rows), shape, 0)}, 0);
  return b.reshape(b.slice(longer, 0, 0, count), shape);
}

}  // namespace tl::openvino
