#include "runtime/ops/filter.h"

#include <cmath>

#include "core/error.h"
#include "kernels/plain_convolution.h"
#include "runtime/ops/arrange.h"
#include "runtime/ops/convert.h"
#include "runtime/ops/integer_type.h"

namespace tl::runtime {
namespace {

constexpr double largest_int16 = 32767;
constexpr double largest_int32 = 2147483647;

std::size_t outputs_of(const Tensor& weights) { return static_cast<std::size_t>(weights.shape().front()); }

Tensor produced(const kernels::Producer& producer, const Tensor& x, DType lanes, const TensorType& result) {
  Tensor sums(lanes, *result.shape);
  Bytes scratch(producer.needs().scratch_bytes);
  kernels::Results results(sums.bytes().data());
  const std::byte* const operand = x.bytes().data();
  producer.run({&operand, 1}, scratch.data(), results);
  return converted(std::move(sums), {result.dtype});
}

std::optional<Tensor> on_floats(const kernels::Image& image, const FilterOperands& operands, const TensorType& result) {
  const InType weights(operands.weights, DType::float32);
  if (!are_moderate(weights.elements<float>())) return std::nullopt;
  const Tensor bias = bias_for(operands.bias, outputs_of(operands.weights), DType::float32);
  const kernels::Filter<float> filter{weights.elements<float>(), bias.elements<float>(),
                                      static_cast<std::size_t>(operands.groups)};
  return produced(*convolution(image, filter), InType(operands.x, DType::float32).tensor(), DType::float32, result);
}

double largest_sum(const Tensor& weights, const Tensor* bias, double largest_input) {
  const std::span<const std::int16_t> values = weights.elements<std::int16_t>();
  const std::size_t depth = values.size() / outputs_of(weights);
  double largest = 0;
  for (std::size_t output = 0; output < outputs_of(weights); ++output) {
    Integer sum = 0;
    for (const std::int16_t value : values.subspan(output * depth, depth)) sum += std::abs(value);
    const double offset = bias ? std::abs(bias->real_at(output % bias->size())) : 0;
    largest = std::max(largest, static_cast<double>(sum) * largest_input + offset);
  }
  return largest;
}

// Only the input tells whether an int32 sum is safe.
std::optional<Tensor> on_integers(kernels::Image image, const FilterOperands& operands, const TensorType& result) {
  const Centered weights = centered(operands.weights, operands.weight_zero_point, DType::int16);
  const Centered input = centered(operands.x, operands.zero_point, DType::int16);
  if (lowest_of(result.dtype) == 0 || std::max(weights.largest, input.largest) > largest_int16) return std::nullopt;
  const double largest = largest_sum(weights.tensor, operands.bias, input.largest);
  if (largest > std::min(largest_int32, static_cast<double>(highest_of(result.dtype)))) return std::nullopt;
  const auto groups = static_cast<std::size_t>(operands.groups);
  const bool uses_floats = is_depthwise(weights.tensor, groups) && largest < exact_floats;
  image.storage = kernels::Storage::int16;
  return produced(*integer_convolution(image, weights.tensor, operands.bias, groups, uses_floats), input.tensor,
                  uses_floats ? DType::float32 : DType::int32, result);
}

template <class Number>
Tensor filtered_plainly(const kernels::Image& image, const FilterOperands& operands, const FilterUse& use) {
  constexpr bool has_reals = std::is_same_v<Number, double>;
  constexpr DType wide = wide_type<Number>;
  const DType dtype = use.result.dtype;
  const std::size_t outputs = outputs_of(operands.weights);
  const auto widened = [&](const Tensor& values, const Tensor* zero_point) {
    return has_reals ? converted(values, {wide}) : centered(values, zero_point, wide).tensor;
  };
  kernels::Bounds<Number> range;
  if (!has_reals) range = {static_cast<Number>(lowest_of(dtype)), static_cast<Number>(highest_of(dtype))};

  Tensor sums(wide, *use.result.shape);
  const std::span<Number> elements = sums.elements<Number>();
  if (operands.weights.size() > 0) {
    const Tensor input = widened(operands.x, operands.zero_point);
    const Tensor weights = widened(operands.weights, operands.weight_zero_point);
    const bool fits =
        kernels::convolve_plainly(image.window, {image.channels, outputs, static_cast<std::size_t>(operands.groups)},
                                  input.elements<Number>(), weights.elements<Number>(), range, elements);
    if (!fits && use.overflow == prim::Overflow::unpredictable) fail_unpredictable("a sum overflows ", name_of(dtype));
  }
  const Tensor bias = bias_for(operands.bias, outputs, wide);
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if constexpr (has_reals) {
      elements[i] += bias.elements<Number>()[i % outputs];
    } else {
      elements[i] = wrapping_add(elements[i], bias.elements<Number>()[i % outputs]);
    }
  }
  return converted(std::move(sums), {.to = dtype, .overflow = has_reals ? prim::Overflow::wrap : use.overflow});
}

}  // namespace

Centered centered(const Tensor& x, const Tensor* zero_point, DType dtype) {
  Tensor zero = zero_point ? *zero_point : Tensor(DType::int8, {});
  Shape shape(x.shape().size(), 1);
  shape.front() = static_cast<Integer>(zero.size());
  zero.reshape(shape);
  Integer low = 0;
  Integer high = 0;
  Tensor tensor = map_elements<Integer>(
      {dtype, x.shape()},
      [&](Integer value, Integer middle) {
        value = wrapping_subtract(value, middle);
        low = std::min(low, value);
        high = std::max(high, value);
        return value;
      },
      x, zero);
  return {std::move(tensor), std::max(-static_cast<double>(low), static_cast<double>(high))};
}

Tensor bias_for(const Tensor* bias, std::size_t outputs, DType dtype) {
  Tensor values = bias ? converted(*bias, {dtype}) : Tensor(dtype, {});
  values.reshape({static_cast<Integer>(values.size())});
  return broadcast_to(values, {static_cast<Integer>(outputs)});
}

bool are_moderate(std::span<const float> weights) {
  return std::ranges::all_of(weights, [](float weight) { return std::abs(weight) < 0x1p100F; });
}

bool is_depthwise(const Tensor& weights, std::size_t groups) {
  return groups > 1 && groups == outputs_of(weights) && weights.shape().back() == 1;
}

std::unique_ptr<kernels::Producer> integer_convolution(const kernels::Image& image, const Tensor& weights,
                                                       const Tensor* bias, std::size_t groups, bool uses_floats) {
  const Tensor offsets = bias_for(bias, outputs_of(weights), uses_floats ? DType::float32 : DType::int32);
  if (uses_floats) {
    return convolution(image, kernels::Filter<float>{InType(weights, DType::float32).elements<float>(),
                                                     offsets.elements<float>(), groups});
  }
  return convolution(
      image, kernels::Filter<std::int16_t>{weights.elements<std::int16_t>(), offsets.elements<std::int32_t>(), groups});
}

Tensor filtered(const kernels::Window& window, const FilterOperands& operands, const FilterUse& use) {
  const kernels::Image image{window, static_cast<std::size_t>(operands.weights.shape().back() * operands.groups)};
  const bool has_reals = is_real(operands.weights.dtype());
  const bool is_double = operands.weights.dtype() == DType::float64 || use.result.dtype == DType::float64;
  if (!use.is_plain && !is_double && operands.weights.size() > 0 && operands.x.size() > 0 &&
      kernels::Band::serves(image)) {
    std::optional<Tensor> result =
        has_reals ? on_floats(image, operands, use.result) : on_integers(image, operands, use.result);
    if (result) return std::move(*result);
  }
  return has_reals ? filtered_plainly<double>(image, operands, use) : filtered_plainly<Integer>(image, operands, use);
}

}  // namespace tl::runtime
