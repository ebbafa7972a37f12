#include <array>

#include "formats/tosa/lower/operands.h"
#include "program/composite/arrange.h"

namespace tl::tosa {
namespace {

// The rank of an input that must not be a scalar.
std::size_t axes_of(NodeLowering& n, Var x) {
  if (n.b.rank(x) == 0) fail_invalid("its input is a scalar, but needs at least one axis");
  return static_cast<std::size_t>(n.b.rank(x));
}

void lower_concat(NodeLowering& n) { n.set_output(n.b.concat(n.inputs(), axis_of(n, n.input(0)))); }

Var pad_value(NodeLowering& n, DType dtype) {
  if (!is_early(n)) return n.input(2);
  n.ignore({"pad_const_int", "pad_const_fp"});
  const std::string_view name = n.has("pad_const") ? "pad_const" : is_real(dtype) ? "pad_const_fp" : "pad_const_int";
  const double value = n.real(name, 0);
  return n.b.constant(is_real(dtype) ? Tensor::of_reals(dtype, {}, {value})
                                     : Tensor::of_integers(dtype, {}, {static_cast<std::int64_t>(value)}));
}

void lower_pad(NodeLowering& n) {
  const Var x = n.input(0);
  const prim::Integers padding = size_list(n, 1, "padding", 2 * axes_of(n, x));
  require_at_least(padding, 0, "padding");
  std::array<prim::Integers, 2> sides;
  for (std::size_t at = 0; at < padding.size(); ++at) sides[at % 2].push_back(padding[at]);
  n.set_output(n.b.pad(x, sides[0], sides[1], prim::PadMode::constant, pad_value(n, n.b.dtype(x))));
}

void lower_reshape(NodeLowering& n) {
  const prim::Integers stated = n.integers("new_shape");
  const bool is_input = !is_early(n) || n.input_count() > 1;
  n.set_output(n.b.reshape(n.input(0), is_input ? IntegerList(n.input(1)) : IntegerList(stated)));
}

void lower_reverse(NodeLowering& n) { n.set_output(reverse(n.b, n.input(0), {axis_of(n, n.input(0))})); }

void lower_slice(NodeLowering& n) {
  const Var x = n.input(0);
  const std::size_t rank = axes_of(n, x);
  const prim::Integers starts = size_list(n, 1, "start", rank);
  const prim::Integers sizes = size_list(n, 2, "size", rank);
  // MLIR writes -1 for the rest of an axis whose size is left open.
  const Shape stated = n.stated_output_type().shape.value_or(Shape{});
  const auto takes_rest = [&](std::size_t axis) {
    return sizes[axis] == -1 && axis < stated.size() && stated[axis] == unknown_dim;
  };
  prim::Integers ends = sizes;
  for (std::size_t axis = 0; axis < rank; ++axis) ends[axis] = takes_rest(axis) ? 1 : sizes[axis];
  require_at_least(starts, 0, "start");
  require_at_least(ends, 1, "size");
  const Shape dims = n.b.dims(x);
  prim::Integers axes;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    axes.push_back(static_cast<std::int64_t>(axis));
    ends[axis] = checked_add(starts[axis], ends[axis]);
    if (dims[axis] != unknown_dim && ends[axis] > dims[axis]) {
      fail_invalid("the slice ends at ", ends[axis], " on axis ", axis, ", whose size is ", dims[axis]);
    }
    if (takes_rest(axis)) ends[axis] = slice_end;
  }
  n.set_output(n.b.slice(x, axes, starts, ends, prim::Integers(rank, 1)));
}

void lower_tile(NodeLowering& n) {
  const prim::Integers multiples = size_list(n, 1, "multiples", axes_of(n, n.input(0)));
  require_at_least(multiples, 1, "multiples");
  n.set_output(n.b.emit(prim::Tile{}, {n.input(0), n.b.list(multiples)}));
}

void lower_transpose(NodeLowering& n) {
  const prim::Integers order = n.integers("perms", axes_of(n, n.input(0)));
  require_at_least(order, 0, "perms");
  n.set_output(n.b.transpose(n.input(0), order));
}

void lower_gather(NodeLowering& n) {
  const Var values = input_of_rank(n, 0, 3);
  const Var indices = input_of_rank(n, 1, 2);
  require_same_size(n.b.dim(values, 0), n.b.dim(indices, 0), "the batches of values and indices");
  n.set_output(n.b.emit(prim::Gather{.axis = 1, .batch_rank = 1, .bad_index = prim::BadIndex::unpredictable},
                        {values, indices}));
}

void lower_scatter(NodeLowering& n) {
  Builder& b = n.b;
  const Var values = input_of_rank(n, 0, 3);
  const Var indices = input_of_rank(n, 1, 2);
  const Var rows = input_of_rank(n, 2, 3);
  require_same_size(b.dim(values, 0), b.dim(rows, 0), "the batches of values and input");
  require_same_size(b.dim(values, 2), b.dim(rows, 2), "the channels of values and input");
  require_same_size(b.dim(indices, 0), b.dim(rows, 0), "the batches of indices and input");
  require_same_size(b.dim(indices, 1), b.dim(rows, 1), "the numbers of indices and of rows");
  const prim::ScatterElements scatter{
      .axis = 1, .op = prim::ScatterOp::replace_once, .bad_index = prim::BadIndex::unpredictable};
  n.set_output(b.emit(scatter, {values, b.broadcast(unsqueeze(b, indices, {2}), b.shape_of(rows)), rows}));
}

constexpr auto movement_operators = std::to_array<OperatorRule>({
    {"CONCAT", lower_concat},
    {"GATHER", lower_gather},
    {"PAD", lower_pad},
    {"RESHAPE", lower_reshape},
    {"REVERSE", lower_reverse},
    {"SCATTER", lower_scatter},
    {"SLICE", lower_slice},
    {"TILE", lower_tile},
    {"TRANSPOSE", lower_transpose},
});

}  // namespace

OperatorRules movement_rules() { return movement_operators; }

}  // namespace tl::tosa
