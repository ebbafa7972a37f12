// Primitives that change or report a shape, or fill one.
#include <array>

#include "formats/mslite/lower/operation.h"
#include "formats/mslite/release.h"
#include "program/composite/arrange.h"

namespace tl::mslite {
namespace {

Var scalar_of(Builder& b, Var x) { return b.reshape(x, prim::Integers{}); }

// A 0 keeps the input's size, unless the input has no elements.
Vars lower_reshape(Operation& op) {
  const Var x = op.input(0);
  const TensorType type = op.b.type(x);
  const bool is_empty = type.shape && known_element_count(*type.shape) == 0;
  return {op.b.emit(prim::Reshape{.zero_copies = !is_empty}, {x, op.list_input(1)})};
}

Vars lower_size(Operation& op) {
  return {as_int32(op.b, op.b.reduce(prim::ReduceOp::product, op.b.shape_of(op.n.input(0)), {0}, false))};
}

Vars lower_constant_of_shape(Operation& op) {
  const std::vector<double> value = op.n.reals("value");
  const DType dtype = dtype_of(op.n.integer("data_type"));
  if (value.size() != 1) fail_invalid("its value has ", counted(value.size(), "element"), ", but needs 1");
  if (dtype == DType::unknown) op.n.refuse_value("data_type", concat(op.n.integer("data_type")));
  return {op.b.full(dtype, op.list_input(0), value[0])};
}

Var fill(Operation& op, std::size_t value, std::size_t shape) {
  return op.b.broadcast(scalar_of(op.b, op.input(value)), op.list_input(shape));
}

Var full_like(Operation& op, double value) {
  const Var x = op.input(0);
  return op.b.full(op.b.dtype(x), op.b.shape_of(x), value);
}

Vars lower_range(Operation& op) {
  Builder& b = op.b;
  op.n.ignore({"d_type"});
  Vars bounds;
  for (const std::string_view name : {"start", "limit", "delta"})
    bounds.push_back(as_int32(b, b.index(op.n.integer(name))));
  return {b.emit(prim::Range{}, op.input_count() == bounds.size() ? op.inputs() : bounds)};
}

Vars lower_lin_space(Operation& op) {
  Builder& b = op.b;
  const Var start = scalar_of(b, op.input(0));
  const Var count = scalar_of(b, op.list_input(2));
  const Var gaps = b.convert(b.maximum(b.subtract(count, 1), 1), b.dtype(start));
  const Var step = b.divide(b.subtract(scalar_of(b, op.input(1)), start), gaps);
  return {b.add(start, b.multiply(b.convert(b.iota(count), b.dtype(start)), step))};
}

constexpr auto shapes_operators = std::to_array<Rule>({
    {"ConstantOfShape", lower_constant_of_shape},
    {"ExpandDims", [](Operation& op) { return Vars{unsqueeze(op.b, op.input(0), {op.b.integer(op.input(1))})}; }},
    {"Fill", [](Operation& op) { return Vars{fill(op, 0, 1)}; }},
    {"FillV2", [](Operation& op) { return Vars{fill(op, 1, 0)}; }},
    {"Flatten", [](Operation& op) { return Vars{flatten_to_matrix(op.b, op.input(0), op.n.integer("axis"))}; }},
    {"LinSpace", lower_lin_space},
    {"OnesLike", [](Operation& op) { return Vars{full_like(op, 1)}; }},
    {"Range", lower_range},
    {"Rank", [](Operation& op) { return Vars{as_int32(op.b, op.b.list({op.b.rank(op.n.input(0))}))}; }},
    {"Reshape", lower_reshape},
    {"Shape", [](Operation& op) { return Vars{as_int32(op.b, op.b.shape_of(op.n.input(0)))}; }},
    {"Size", lower_size},
    {"Squeeze", [](Operation& op) { return Vars{squeeze(op.b, op.input(0), op.integers_from(1, "axis"))}; }},
    {"Unsqueeze", [](Operation& op) { return Vars{unsqueeze(op.b, op.input(0), op.integers_from(1, "axis"))}; }},
    {"ZerosLike", [](Operation& op) { return Vars{full_like(op, 0)}; }},
});

}  // namespace

Rules shape_rules() { return shapes_operators; }

}  // namespace tl::mslite
