// The layers of IR 2 to 7 that reshape, select, join or reorder elements.
#include <array>

#include "formats/openvino/lower/legacy.h"
#include "program/composite/arrange.h"

namespace tl::openvino {
namespace {

using prim::Integers;

// The shape may be a constant of the net's own precision, and so a float.
void old_reshape(NodeLowering& n) {
  if (n.integer("axis") != 0 || n.integer("num_axes") != -1)
    fail_unsupported("a Reshape of only some axes is not supported");
  const Integers written = n.integers("dim");
  const Var shape = n.optional_input(1) ? n.b.convert(n.input(1), DType::int64) : n.b.list(written);
  n.set_output(n.b.emit(prim::Reshape{.zero_copies = true}, {n.input(0), shape}));
}

// Only the output ports say where the cuts are.
void split(NodeLowering& n) {
  n.ignore({"num_split"});
  const std::int64_t axis = n.b.axis(n.input(0), n.integer("axis"));
  Integers sizes;
  for (std::size_t output = 0; output < n.output_count(); ++output) {
    const Shape shape = n.stated_output_type(output).shape.value_or(Shape{});
    if (axis >= std::ssize(shape)) fail_invalid("its output ", output, " has no axis ", axis);
    sizes.push_back(shape[static_cast<std::size_t>(axis)]);
  }
  n.set_outputs(split_sizes(n.b, n.input(0), axis, sizes));
}

// The sizes are those of `dim` or of a second input, or what `crop_begin` and `crop_end` leave.
void crop(NodeLowering& n) {
  const Integers axes = n.integers("axis");
  const bool has_margins = n.has("crop_begin");
  const Integers starts = n.integers(has_margins ? "crop_begin" : "offset", axes.size());
  const Var reference = n.optional_input(1);
  const Integers extents = reference ? Integers{} : n.integers(has_margins ? "crop_end" : "dim", axes.size());
  n.ignore({"dim"});
  Integers ends;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const std::int64_t size = n.b.dim(n.input(0), axes[i]);
    const std::int64_t extent = reference ? n.b.dim(reference, axes[i]) : extents[i];
    ends.push_back(has_margins && !reference ? checked_add(size, checked_multiply(extent, -1))
                                             : checked_add(starts[i], extent));
    if (starts[i] < 0 || ends[i] < starts[i] || ends[i] > size)
      fail_invalid("the crop does not lie inside axis ", axes[i]);
  }
  n.set_output(n.b.slice(n.input(0), axes, starts, ends, Integers(axes.size(), 1)));
}

void old_tile(NodeLowering& n) {
  const Var x = n.input(0);
  Integers repeats(static_cast<std::size_t>(n.b.rank(x)), 1);
  repeats[static_cast<std::size_t>(n.b.axis(x, n.integer("axis")))] = n.integer("tiles");
  n.set_output(n.b.emit(prim::Tile{}, {x, n.b.list(repeats)}));
}

// The places come as reals, like everything in such a net.
void arg_max(NodeLowering& n) {
  Builder& b = n.b;
  if (!n.has("axis")) fail_unsupported("an ArgMax without an axis is not supported");
  const Var x = n.input(0);
  const Vars best = b.emit_all(prim::TopK{.axis = b.axis(x, n.integer("axis"))}, {x, b.index(n.integer("top_k"))});
  n.set_output(n.boolean("out_max_val") ? best[0] : b.convert(best[1], b.dtype(x)));
}

constexpr auto legacy_movement_operators = std::to_array<Rule>({
    {"ArgMax", arg_max},
    {"Concat", [](NodeLowering& n) { n.set_output(n.b.concat(n.inputs(), n.integer("axis"))); }},
    {"Copy", [](NodeLowering& n) { n.set_output(n.input(0)); }},
    {"Crop", crop},
    {"Flatten",
     [](NodeLowering& n) { n.set_output(flatten(n.b, n.input(0), n.integer("axis"), n.integer("end_axis"))); }},
    {"Permute", [](NodeLowering& n) { n.set_output(n.b.transpose(n.input(0), n.integers("order"))); }},
    {"Reshape", old_reshape},
    {"Split", split},
    {"Tile", old_tile},
});

}  // namespace

Rules legacy_movement_rules() { return legacy_movement_operators; }

}  // namespace tl::openvino
