#include "program/rules/rules.h"

namespace tl::rules {
namespace {

constexpr std::int64_t any = unknown_dim;

Shape image_dims(const Operands& operands) {
  Shape image = operands.dims(0, 4, "the image");
  if (image[1] == 0 || image[2] == 0) fail_invalid("the image is empty");
  return image;
}

Types pooled_regions(const Operands& operands, std::int64_t coordinates, std::int64_t height, std::int64_t width,
                     std::int64_t channels) {
  require_positive(height, "the pooled height");
  require_positive(width, "the pooled width");
  const std::int64_t regions = operands.matching(1, {any, coordinates}, "the regions").front();
  return {{operands.shared_dtype(0, 1, Elements::real), Shape{regions, height, width, channels}}};
}

std::int64_t quotient(std::int64_t count, std::int64_t divisor, std::string_view what) {
  if (count < 0 || divisor < 0) return unknown_dim;
  if (count == 0 || count % divisor != 0) fail_invalid(what, " has ", count, " entries: no multiple of ", divisor);
  return count / divisor;
}

}  // namespace

Types infer(const prim::NonMaxSuppression&, const Operands& operands) {
  const Shape boxes = operands.matching(0, {any, any, 4}, "the boxes");
  operands.matching(1, {boxes[0], any, boxes[1]}, "the scores");
  operands.integer(2, "the limit on boxes");
  operands.type(3);
  operands.type(4);
  for (std::size_t index = 3; index < 6; ++index) operands.require_one_element(index, Elements::real, "a threshold");
  return {{DType::int64, Shape{any, 3}}, {operands.shared_dtype(0, 1, Elements::real), Shape{any}}};
}

Types infer(const prim::RoiPool& pool, const Operands& operands) {
  return pooled_regions(operands, 5, pool.height, pool.width, image_dims(operands).back());
}

Types infer(const prim::RoiAlign& align, const Operands& operands) {
  if (align.samples < 0) fail_invalid("the number of samples is negative");
  Types result = pooled_regions(operands, 4, align.height, align.width, image_dims(operands).back());
  operands.dtype(2, Elements::integer);
  operands.matching(2, {result.front().shape->front()}, "the image numbers");
  return result;
}

Types infer(const prim::PositionSensitiveRoiPool& pool, const Operands& operands) {
  require_positive(pool.channels, "the number of channels");
  require_positive(pool.bins_x, "the number of bins");
  require_positive(pool.bins_y, "the number of bins");
  Types result = pooled_regions(operands, 5, pool.size, pool.size, pool.channels);
  const std::int64_t bins = pool.is_bilinear ? product(pool.bins_x, pool.bins_y) : product(pool.size, pool.size);
  merged(image_dims(operands).back(), product(pool.channels, bins), "the channels of the image and those of all bins");
  return result;
}

Types infer(const prim::GridSample&, const Operands& operands) {
  const Shape image = image_dims(operands);
  Shape result = operands.matching(1, {image.front(), any, any, 2}, "the grid");
  result.back() = image.back();
  return {{operands.shared_dtype(0, 1, Elements::real), result}};
}

Types infer(const prim::DetectionOutput& detection, const Operands& operands) {
  const Shape priors = operands.dims(2, 3, "the priors");
  const std::int64_t boxes = quotient(priors[2], detection.priors_are_normalized ? 4 : 5, "a row of priors");
  const Shape confidences = operands.dims(1, 2, "the confidences");
  const std::int64_t classes = quotient(confidences[1], boxes, "a row of confidences");
  const std::int64_t coordinates = product(product(boxes, 4), detection.classes_share_boxes ? 1 : classes);
  const Shape offsets = operands.matching(0, {confidences[0], coordinates}, "the box offsets");
  const std::int64_t images = offsets[0];
  if (priors[0] != 1) merged(priors[0], images, "the batch sizes of the priors and the offsets");
  if (priors[1] == 0 || priors[1] > 2 || (priors[1] == 1 && !detection.offsets_include_variance)) {
    fail_invalid("priors of shape ", shape_text(priors), " are not a row of boxes and one of variances");
  }
  if (operands.has(3) || operands.has(4)) {
    operands.matching(3, {images, product(boxes, 2)}, "the refinement's confidences");
    operands.matching(4, offsets, "the refinement's offsets");
  }
  const std::int64_t rows = detection.keep_top_k > 0                            ? detection.keep_top_k
                            : detection.keep_top_k == -1 && detection.top_k > 0 ? product(detection.top_k, classes)
                                                                                : product(boxes, classes);
  return {{operands.shared_dtype(0, 4, Elements::real), Shape{1, 1, product(images, rows), 7}}};
}

Types infer(const prim::Proposal& proposal, const Operands& operands) {
  require_positive(proposal.candidates, "the number of candidates");
  require_positive(proposal.kept, "the number of regions");
  const std::int64_t anchors = operands.matching(3, {any, 4}, "the anchors").front();
  Shape scores = operands.matching(0, {any, any, any, product(anchors, 2)}, "the scores");
  scores.back() = product(anchors, 4);
  const std::int64_t rows = product(operands.matching(1, scores, "the box offsets").front(), proposal.kept);
  const std::int64_t facts = count_of(operands.shape(2));
  if (facts >= 0 && facts < 3) fail_invalid("the image's height, width and scale are not all given");
  const DType dtype = operands.shared_dtype(0, 3, Elements::real);
  return {{dtype, Shape{rows, 5}}, {dtype, Shape{rows}}};
}

}  // namespace tl::rules
