// The convolutions, pools and resizing of IR 2 to 7.
#include <algorithm>
#include <array>
#include <utility>

#include "formats/openvino/lower/legacy.h"
#include "formats/openvino/lower/operands.h"
#include "program/composite/arrange.h"

namespace tl::openvino {
namespace {

using prim::Integers;

void set(Attributes& attributes, std::string_view name, Literal value) {
  std::erase_if(attributes, [&](const Attribute& attribute) { return attribute.name == name; });
  attributes.push_back({std::string(name), std::move(value)});
}

// The oldest files have an attribute for each axis and side, where later ones have lists.
Attributes with_window_lists(NodeLowering& n) {
  Attributes attributes = n.model[n.node.attributes];
  if (n.has("kernel")) return attributes;
  const auto set_pair = [&](std::string_view name, std::int64_t y, std::int64_t x) {
    set(attributes, name, Literal::of_integers(Integers{y, x}));
  };
  const std::int64_t top = n.integer("pad-y", 0);
  const std::int64_t left = n.integer("pad-x", 0);
  set_pair("kernel", n.integer("kernel-y"), n.integer("kernel-x"));
  set_pair("strides", n.integer("stride-y", 1), n.integer("stride-x", 1));
  set_pair("dilations", n.integer("dilation-y", 1), n.integer("dilation-x", 1));
  set_pair("pads_begin", top, left);
  set_pair("pads_end", n.integer("pad-b", top), n.integer("pad-r", left));
  return attributes;
}

// `stride` repeats the strides with those of the batch and the channels. A layer that was calibrated for int8 keeps its
// float weights, and computes with them wherever there is no int8 kernel.
void ignore_older_spellings(NodeLowering& n) {
  n.ignore({"kernel-x", "kernel-y", "stride-x", "stride-y", "stride", "dilation-x", "dilation-y", "pad-x", "pad-y",
            "pad-r", "pad-b", "quantization_level"});
}

void use_window_lists(NodeLowering& n) {
  n.replace_attributes(with_window_lists(n));
  ignore_older_spellings(n);
}

Var weights_shaped(NodeLowering& n, Integers leading) {
  if (is_integer(n.b.dtype(n.input("weights")))) fail_unsupported("integer weights of IR 2 to 7 are not supported");
  leading.append_range(n.integers("kernel"));
  return n.b.reshape(n.input("weights"), leading);
}

void set_convolved(NodeLowering& n, const Primitive& primitive, Var weights) {
  const Var biases = n.optional_input("biases");
  const Vars operands{n.b.to_channels_last(n.input(0)), weights, biases ? n.b.reshape(biases, {-1}) : Var{}};
  n.set_output(n.b.to_channels_first(n.b.emit(primitive, operands)));
}

void old_convolution(NodeLowering& n) {
  use_window_lists(n);
  const Var weights = weights_shaped(n, {n.integer("output"), -1});
  set_convolved(n, prim::Conv{window_of(n), n.integer("group")}, n.b.to_channels_last(weights));
}

// Weights are [group, inputs, outputs, kernel...], as Caffe has them.
void deconvolution(NodeLowering& n) {
  use_window_lists(n);
  const std::int64_t groups = n.integer("group");
  if (groups < 1) fail_invalid("it has ", groups, " groups");
  const Var weights = weights_shaped(n, {groups, -1, n.integer("output") / groups});
  prim::Window window = window_of(n);
  // The writer has worked out the pads for every mode.
  window.padding = prim::Padding::stated;
  window.pads_before = n.integers("pads_begin");
  window.pads_after = n.integers("pads_end");
  set_convolved(n, prim::ConvTranspose{window, groups}, flatten(n.b, n.b.move_axis(weights, 1, -1), 0, 1));
}

void old_binary_convolution(NodeLowering& n) {
  use_window_lists(n);
  if (n.integer("group") != 1) n.refuse_value("group", concat(n.integer("group")));
  n.ignore({"kernel", "input", "output"});
  lower_as(n, convolution_rules(), "BinaryConvolution");
}

// Sizes round up unless the layer says otherwise, and by the mode alone where it has one.
void pooling(NodeLowering& n) {
  const std::string mode = lower_case(n.text("auto_pad", ""));
  const std::string rounding = n.text(n.has("rounding-type") ? "rounding-type" : "rounding_type", "ceil");
  Attributes attributes = with_window_lists(n);
  const bool has_mode = mode == "valid" || mode.starts_with("same");
  set(attributes, "rounding_type", Literal::of_symbol(has_mode ? "floor" : rounding));
  n.replace_attributes(std::move(attributes));
  ignore_older_spellings(n);
  n.ignore({"rounding-type"});
  lower_as(n, pooling_rules(), n.choice<std::string_view>("pool-method", {{"max", "MaxPool"}, {"avg", "AvgPool"}}));
}

// Of the ways to ask for a size, the writer has worked out the one that counts.
void resize_to_stated_size(NodeLowering& n, prim::Resize resize) {
  n.ignore({"height", "width", "factor", "zoom_factor", "shrink_factor"});
  const Shape stated = n.stated_output_type().shape.value_or(Shape{});
  if (std::ssize(stated) != n.b.rank(n.input(0)) || stated.size() < 4) fail_invalid("its output is no image");
  resize.axes = axes_between(2, std::ssize(stated));
  n.set_output(n.b.emit(resize, {n.input(0), n.b.list(Integers(stated.begin() + 2, stated.end()))}));
}

void interp(NodeLowering& n) {
  if (n.integer("pad_beg") != 0 || n.integer("pad_end") != 0) fail_unsupported("an Interp with pads is not supported");
  using enum prim::Coordinates;
  resize_to_stated_size(
      n, {.mode = prim::ResizeMode::linear, .coordinates = n.boolean("align_corners") ? align_corners : asymmetric});
}

// Releases have differed in which cell is the nearest, except where each is simply repeated.
void resample(NodeLowering& n) {
  n.ignore({"antialias"});
  if (n.text("type") != "caffe.ResampleParameter.NEAREST") n.refuse_value("type", n.text("type"));
  resize_to_stated_size(n, {.coordinates = prim::Coordinates::shifted_half_pixel, .nearest = prim::Rounding::floor});
  for (const std::int64_t axis : axes_between(2, n.b.rank(n.output()))) {
    if (n.b.dim(n.output(), axis) % std::max<std::int64_t>(n.b.dim(n.input(0), axis), 1) == 0) continue;
    fail_unsupported("a Resample by a factor that is not whole is not supported");
  }
}

constexpr auto legacy_windows_operators = std::to_array<Rule>({
    {"BinaryConvolution", old_binary_convolution},
    {"Convolution", old_convolution},
    {"Deconvolution", deconvolution},
    {"Interp", interp},
    {"Pooling", pooling},
    {"Resample", resample},
});

}  // namespace

Rules legacy_window_rules() { return legacy_windows_operators; }

}  // namespace tl::openvino
