#include <utility>

#include "program/rules/rules.h"

namespace tl::rules {
namespace {

std::int64_t batch_with_lengths(const Operands& operands, std::size_t index, std::int64_t batch) {
  operands.dtype(index, Elements::integer);
  return operands.matching(index, {batch}, "the lengths").front();
}

Shape scores_of_steps(const Operands& operands) {
  operands.dtype(0, Elements::real);
  Shape scores = operands.dims(0, 3, "the scores");
  if (scores[2] == 0) fail_invalid("there are no classes");
  scores[0] = batch_with_lengths(operands, 1, scores[0]);
  return scores;
}

}  // namespace

Types infer(const prim::CtcGreedyDecode&, const Operands& operands) {
  const Shape scores = scores_of_steps(operands);
  operands.integer(2, "the blank");
  return {{DType::int64, Shape{scores[0], scores[1]}}, {DType::int64, Shape{scores[0]}}};
}

Types infer(const prim::CtcLoss&, const Operands& operands) {
  const std::int64_t batch = batch_with_lengths(operands, 3, scores_of_steps(operands).front());
  operands.dtype(2, Elements::integer);
  operands.matching(2, {batch, unknown_dim}, "the labels");
  operands.integer(4, "the blank");
  return {{operands.dtype(0), Shape{batch}}};
}

Types infer(const prim::GatherTree&, const Operands& operands) {
  for (std::size_t index = 0; index < 4; ++index) operands.dtype(index, Elements::number);
  const Shape steps = operands.matching(1, operands.dims(0, 3, "the steps"), "the parents");
  operands.matching(2, {steps[1]}, "the lengths");
  operands.require_one_or(3, 1, "the end token");
  return {{operands.dtype(0), steps}};
}

Types infer(const prim::SearchSorted&, const Operands& operands) {
  operands.shared_dtype(0, 1, Elements::number);
  MaybeShape rows = operands.shape(0);
  if (rows && rows->empty()) fail_invalid("the sorted values are a scalar");
  if (rows && rows->size() > 1) {
    rows->back() = unknown_dim;
    operands.matching(1, *rows, "the values");
  }
  return {{DType::int64, operands.shape(1)}};
}

Types infer(const prim::Unique& unique, const Operands& operands) {
  TensorType distinct{operands.dtype(0, Elements::number_or_boolean), operands.shape(0)};
  const std::int64_t slices =
      distinct.shape ? std::exchange((*distinct.shape)[checked_axis(unique.axis, *distinct.shape)], unknown_dim)
                     : unknown_dim;
  const TensorType for_each_distinct{DType::int64, Shape{unknown_dim}};
  return {distinct, for_each_distinct, {DType::int64, Shape{slices}}, for_each_distinct};
}

}  // namespace tl::rules
