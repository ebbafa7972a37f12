// What the detection layers that are composed of primitives share. A box is x1, y1, x2, y2 along the last axis.
// `last_pixel` is 1 where a box includes its right and bottom edges, and else 0.
#pragma once

#include "program/builder.h"

namespace tl::openvino {

// The first two numbers of each box, and the last two.
Var first_corners(Builder& b, Var boxes);
Var last_corners(Builder& b, Var boxes);
// Widths and heights.
Var extents_of(Builder& b, Var boxes, double last_pixel);
Var areas_of(Builder& b, Var extents);

// The score of a box that is out of the running.
Var ruled_out_where(Builder& b, Var condition, Var scores);

// The places of the elements of a boolean vector that are true.
Var places_where(Builder& b, Var condition);

// A table of chosen boxes. Each column is a vector.
struct Choices {
  Var image;
  Var label;
  Var box;
  Var score;

  Choices rows(Builder& b, Var places) const;
  // Both keep the order of equals.
  Choices ascending_by(Builder& b, Var Choices::* column) const;
  Choices best_first(Builder& b) const;
  // With the rows in the order of their images: where those of each image begin, and last where the table ends.
  Var starts(Builder& b, Var image_count) const;
  Var counts(Builder& b, Var image_count) const;
};

struct Overlap {
  double threshold = 0;
  bool suppresses_at_threshold = false;
  double last_pixel = 0;
};

// Boxes are [images, boxes, 4] and scores [images, labels, boxes]. The rows are by image, label and then score.
Choices suppress(Builder& b, Var boxes, Var scores, std::int64_t most_per_label, const Overlap& overlap);

// Adds rows of zeros until there are `count`.
Var filled_up(Builder& b, Var rows, std::int64_t count);

}  // namespace tl::openvino
