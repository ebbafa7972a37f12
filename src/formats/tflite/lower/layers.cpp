// Convolutions and matrix products.
#include <algorithm>
#include <array>
#include <utility>
#include "formats/tflite/lower/operands.h"
#include "formats/tflite/lower/products.h"
#include "formats/tflite/lower/rules.h"
#include "formats/tflite/lower/windows.h"
#include "program/composite/axes.h"

namespace tl::tflite {
namespace {

// Where a layer's operands are among the node's inputs.
struct Places {
  std::size_t x = 0;
  std::size_t weights = 1;
  std::size_t bias = 2;
};
constexpr Places after_output_shape{.x = 2, .weights = 1, .bias = 3};

// From the sums to the result, for each scale of the weights.
std::vector<double> factors_of(const NodeLowering& n, const Places& places) {
  const double x_scale = input_affine(n, places.x).scale;
  const double result_scale = output_affine(n).scale;
  std::vector<double> factors;
  for (const double scale : n.model[n.model[n.input_value(places.weights)].quantization.scales]) {
    factors.push_back(x_scale * scale / result_scale);
  }
  return factors;
}

Var convolve(NodeLowering& n, const Places& places, bool hybrid_has_zero_point, const Product& product) {
  Builder& b = n.b;
  n.ignore({"quantized_bias_type"});
  const Var x = n.input(places.x);
  const Var bias = present_input(n, places.bias);
  if (!is_quantized(n, places.x)) {
    return activate(
        n, real_product(n, x, places.weights, bias, {axes_between(1, b.rank(x)), hybrid_has_zero_point}, product));
  }
  const Var sums = integer_product(n, x, places.x, places.weights, bias, product);
  const Var steps = rescale_sums(b, sums, factors_of(n, places));
  return stored_form(b, steps, output_affine(n), activation_bounds(n));
}

// `order` takes the stored weights to [O, kernel..., I].
template <class Primitive>
Product sliding(Builder& b, Primitive primitive, prim::Integers order = {}) {
  return [&b, primitive, order](const Factors& f) mutable {
    primitive.result = f.result;
    const Var weights = order.empty() ? f.weights : b.transpose(f.weights, order);
    return b.emit(primitive, {f.x, weights, f.bias, f.x_zero_point, f.weight_zero_point});
  };
}

void convolution(NodeLowering& n) {
  const std::int64_t taken = n.b.dim(n.input(1), -1);
  const std::int64_t given = n.b.dim(n.input(0), -1);
  const std::int64_t groups = taken > 0 && given > taken && given % taken == 0 ? given / taken : 1;
  const auto scales = n.model[n.model[n.input_value(1)].quantization.scales];
  const bool scales_differ = std::ranges::adjacent_find(scales, std::not_equal_to()) != scales.end();
  n.set_output(convolve(n, {}, scales_differ || groups > 1, sliding(n.b, prim::Conv{window_of(n), groups})));
}

void depthwise_convolution(NodeLowering& n) {
  n.ignore({"depth_multiplier"});
  const prim::Conv conv{window_of(n), n.b.dim(n.input(0), -1)};
  n.set_output(convolve(n, {}, true, sliding(n.b, conv, {3, 1, 2, 0})));
}

void convolution_3d(NodeLowering& n) {
  plain_input(n, 0);
  n.set_output(convolve(n, {}, false, sliding(n.b, prim::Conv{window_of(n, 3)}, {4, 0, 1, 2, 3})));
}

// The pads are those of the convolution that would take the given shape back to the input's.
prim::ConvTranspose transposed_window(NodeLowering& n, std::size_t rank, std::int64_t first_kernel_axis) {
  Builder& b = n.b;
  prim::Window window = window_of(n, rank);
  const bool is_same = std::exchange(window.padding, prim::Padding::stated) != prim::Padding::stated;
  for (std::size_t i = 0; i < rank; ++i) {
    const auto axis = static_cast<std::int64_t>(i);
    const std::int64_t stride = window.strides[i];
    if (stride <= 0) fail_invalid("it has a stride of ", stride);
    const std::int64_t size = b.integer(as_int32(b, b.slice(n.input(0), 0, axis + 1, axis + 2)));
    const std::int64_t reach =
        checked_multiply(b.dim(n.input(1), first_kernel_axis + axis) - 1, window.dilations[i]) + 1;
    const auto covered = [&](std::int64_t cells) { return checked_add(checked_multiply(cells - 1, stride), reach); };
    const std::int64_t before =
        is_same ? std::max<std::int64_t>(covered((size + stride - 1) / stride) - size, 0) / 2 : 0;
    window.pads_before.push_back(before);
    window.pads_after.push_back(covered(b.dim(n.input(2), axis + 1)) - before - size);
  }
  return {window};
}

void transposed_convolution(NodeLowering& n) {
  n.set_output(convolve(n, after_output_shape, true, sliding(n.b, transposed_window(n, 2, 1))));
}

void transposed_convolution_3d(NodeLowering& n) {
  plain_input(n, 2);
  n.set_output(convolve(n, after_output_shape, true, sliding(n.b, transposed_window(n, 3, 0), {3, 0, 1, 2, 4})));
}

void transposed_convolution_with_bias(NodeLowering& n) {
  n.set_output(n.b.emit(prim::ConvTranspose{window_of(n)}, {plain_input(n, 0), n.input(1), n.input(2)}));
}

// Unlike the convolutions, the reference kernel scales its sums in float64.
Var integer_fully_connected(NodeLowering& n, Var rows, Var bias, const Product& product) {
  Builder& b = n.b;
  const Var sums = b.convert(integer_product(n, rows, 0, 1, bias, product), DType::float64);
  const std::vector<double> factors = factors_of(n, {});
  const Var exact = b.multiply(sums, b.constant(Tensor::of_reals(DType::float64, {std::ssize(factors)}, factors)));
  const Var steps = b.emit(prim::Convert{.to = DType::int32, .rounding = prim::Rounding::half_away}, {exact});
  return stored_form(b, steps, output_affine(n), activation_bounds(n));
}

void fully_connected(NodeLowering& n) {
  Builder& b = n.b;
  n.choice<bool>("weights_format", {{"DEFAULT", true}});
  n.ignore({"quantized_bias_type"});
  const HybridInput hybrid{.has_zero_point = n.boolean("asymmetric_quantize_inputs")};
  const Var x = n.input(0);
  const Var rows = b.reshape(x, b.join_lists({{-1}, b.sizes_of(n.input(1), {1})}));
  const Var bias = present_input(n, 2);
  const auto product = [&](const Factors& factors) { return dense_product(b, factors); };
  const Var y = is_quantized(n, 0) ? integer_fully_connected(n, rows, bias, product)
                                   : activate(n, real_product(n, rows, 1, bias, hybrid, product));
  const bool keeps_axes = n.boolean("keep_num_dims") && b.rank(x) != 2;
  n.set_output(keeps_axes ? b.reshape(y, b.join_lists({b.slice(b.shape_of(x), 0, 0, -1), b.sizes_of(y, {1})})) : y);
}

void batch_matmul(NodeLowering& n) {
  Builder& b = n.b;
  const prim::MatMul layout{.transpose_a = n.boolean("adj_x"), .transpose_b = n.boolean("adj_y")};
  const bool has_zero_point = n.boolean("asymmetric_quantize_inputs");
  const auto product = [&](const Factors& f) {
    return b.emit(prim::MatMul{.transpose_b = layout.transpose_b, .result = f.result},
                  {f.x, f.weights, f.x_zero_point, f.weight_zero_point});
  };
  const Var x = layout.transpose_a ? b.move_axis(n.input(0), -1, -2) : n.input(0);
  if (n.stated_output_type().dtype == DType::int32) {
    n.set_output(product({x, n.input(1)}));
  } else if (is_quantized(n, 0)) {
    const Var sums = integer_product(n, x, 0, 1, {}, product);
    n.set_output(stored_form(b, rescale_sums(b, sums, factors_of(n, {})), output_affine(n)));
  } else {
    n.set_output(real_product(n, x, 1, {}, {.has_zero_point = has_zero_point}, product));
  }
}

constexpr auto layers_operators = std::to_array<Rule>({
    {"BATCH_MATMUL", batch_matmul},
    {"CONV_2D", convolution},
    {"CONV_3D", convolution_3d},
    {"CONV_3D_TRANSPOSE", transposed_convolution_3d},
    {"Convolution2DTransposeBias", transposed_convolution_with_bias},
    {"DEPTHWISE_CONV_2D", depthwise_convolution},
    {"FULLY_CONNECTED", fully_connected},
    {"TRANSPOSE_CONV", transposed_convolution},
});

}  // namespace

Rules layer_rules() { return layers_operators; }

}  // namespace tl::tflite
