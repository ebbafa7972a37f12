#include "runtime/ops/filter.h"

#include <cmath>

#include "core/error.h"
#include "kernels/convolution.h"
#include "kernels/depthwise.h"
#include "kernels/plain_convolution.h"
#include "kernels/simd.h"
#include "runtime/ops/arrange.h"
#include "runtime/ops/convert.h"
#include "runtime/ops/integer_type.h"

namespace tl::runtime {
namespace {

using kernels::Int16Pair;

constexpr double largest_int16 = 32767;
constexpr double largest_int32 = 2147483647;
// Up to here, float32 counts without gaps.
constexpr double largest_exact_float = 0x1p24;

struct Centered {
  Tensor tensor;
  double largest = 0;  // The largest magnitude, even where the tensor's type does not hold it.
};

// x less its zero point, which has one element or one for each position along the first axis.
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

// Gives each run of channels of an int16 tensor an even length, so that it is made of pairs.
Tensor evened(Tensor values, std::size_t run) {
  if (run % 2 == 0) return values;
  const auto length = static_cast<Integer>(run);
  values.reshape({static_cast<Integer>(values.size() / run), length});
  Tensor padded(DType::int16, {values.shape().front(), length + 1});
  place(values, padded, {{length + 1, 1}});
  return padded;
}

std::span<const Int16Pair> pairs_in(const Tensor& evened) {
  return {reinterpret_cast<const Int16Pair*>(evened.bytes().data()), evened.size() / 2};
}

template <class Element>
kernels::MatrixView<Element> columns_of(std::span<const Element> weights, std::size_t outputs) {
  const std::size_t depth = weights.size() / outputs;
  return {weights.data(), depth, outputs, 1, depth};
}

bool is_pointwise(const kernels::Window& window) {
  return std::ranges::all_of(window.axes, [](const kernels::WindowAxis& axis) {
    return axis.kernel == 1 && axis.stride == 1 && axis.pad_before == 0 && axis.input == axis.output;
  });
}

template <class Element>
void apply_packed(const kernels::Window& window, std::span<const Element> x,
                  const kernels::PackedMatrix<Element>& packed, kernels::Bounds<kernels::SumOf<Element>> bounds,
                  Tensor& sums) {
  const auto output = sums.elements<kernels::SumOf<Element>>();
  if (packed.groups() == 1 && is_pointwise(window)) {
    kernels::multiply(window.output_pixels(), x, packed, bounds, output);
  } else {
    kernels::convolve(window, x, packed, bounds, output);
  }
}

}  // namespace

Filter::Filter(const FilterOperands& operands, bool plain_only)
    : is_real_(is_real(operands.weights.dtype())),
      outputs_(static_cast<std::size_t>(operands.weights.shape().front())),
      groups_(static_cast<std::size_t>(operands.groups)),
      group_inputs_(static_cast<std::size_t>(operands.weights.shape().back())) {
  const Tensor& weights = operands.weights;
  const DType wide = is_real_ ? DType::float64 : DType::int64;
  // Adding -0 changes no number, not even -0.
  Tensor bias = operands.bias ? converted(*operands.bias, {wide}) : Tensor::of_reals(wide, {}, {-0.0});
  bias.reshape({static_cast<Integer>(bias.size())});
  bias_ = broadcast_to(bias, {weights.shape().front()});

  const bool is_tuned = !plain_only && weights.size() > 0 && weights.dtype() != DType::float64;
  if (is_tuned && is_real_) prepare_floats(weights);
  if (method_ != Method::plain) return;
  weights_ = weights;
  zero_point_ = operands.zero_point ? *operands.zero_point : Tensor(DType::int8, {});
  if (is_tuned && !is_real_) prepare_integers();
}

void Filter::prepare_floats(const Tensor& weights) {
  const InType floats(weights, DType::float32);
  const auto view = columns_of(floats.elements<float>(), outputs_);
  if (group_inputs_ == 1 && groups_ == outputs_ && groups_ > 1) {
    method_ = Method::depthwise;
    const auto taps = static_cast<Integer>(view.depth);
    depthwise_ = viewed(floats.tensor(), {taps, weights.shape().front()}, {{1, taps}});
  } else {
    // The tuned kernel multiplies the padding too, and zero times infinity is NaN.
    const auto is_finite = [](float weight) { return std::isfinite(weight); };
    if (weights.shape().size() > 2 && !std::ranges::all_of(floats.elements<float>(), is_finite)) return;
    method_ = Method::floats;
    floats_ = {view, InType(bias_, DType::float32).elements<float>(), groups_};
  }
}

void Filter::prepare_integers() {
  Centered weights = centered(weights_, &zero_point_, DType::int16);
  if (weights.largest > largest_int16) return;
  const std::span<const std::int16_t> values = weights.tensor.elements<std::int16_t>();
  const std::size_t depth = values.size() / outputs_;
  for (std::size_t output = 0; output < outputs_; ++output) {
    Integer sum = 0;
    for (const std::int16_t value : values.subspan(output * depth, depth)) sum += std::abs(value);
    largest_weight_sum_ = std::max(largest_weight_sum_, static_cast<double>(sum));
    largest_bias_ = std::max(largest_bias_, std::abs(bias_.real_at(output)));
  }
  // Channels that do not mix have no pairs to offer, so small integers go through the float kernel, exactly.
  if (group_inputs_ == 1 && groups_ == outputs_ && groups_ > 1) return prepare_floats(weights.tensor);
  method_ = Method::pairs;
  const Tensor padded = evened(std::move(weights.tensor), group_inputs_);
  pairs_ = {columns_of(pairs_in(padded), outputs_), InType(bias_, DType::int32).elements<std::int32_t>(), groups_};
}

std::uint64_t Filter::byte_size() const {
  return std::uint64_t{floats_.byte_size()} + pairs_.byte_size() + depthwise_.bytes().size() + weights_.bytes().size();
}

Tensor Filter::apply(const kernels::Window& window, const Tensor& x, const FilterUse& use) const {
  if (!is_real_) return apply_to_integers(window, x, use);
  if (method_ == Method::plain) return apply_plainly<double>(window, x, use);
  return converted(apply_to_floats(window, x, use), {use.result.dtype});
}

Tensor Filter::apply_to_floats(const kernels::Window& window, const Tensor& x, const FilterUse& use) const {
  const InType input(x, DType::float32);
  Tensor sums(DType::float32, *use.result.shape);
  if (method_ == Method::depthwise) {
    kernels::convolve_depthwise(window, input.elements<float>(), depthwise_.elements<float>(),
                                InType(bias_, DType::float32).elements<float>(), use.bounds, sums.elements<float>());
  } else {
    apply_packed(window, input.elements<float>(), floats_, use.bounds, sums);
  }
  return sums;
}

Tensor Filter::apply_to_integers(const kernels::Window& window, const Tensor& x, const FilterUse& use) const {
  const DType dtype = use.result.dtype;
  if (method_ == Method::plain || lowest_of(dtype) == 0) return apply_plainly<Integer>(window, x, use);
  const bool is_depthwise = method_ == Method::depthwise;
  Centered input = centered(x, use.input_zero_point, is_depthwise ? DType::float32 : DType::int16);
  const double safe_sum =
      std::min(is_depthwise ? largest_exact_float : largest_int32, static_cast<double>(highest_of(dtype)));
  if (input.largest > largest_int16 || input.largest * largest_weight_sum_ + largest_bias_ > safe_sum) {
    return apply_plainly<Integer>(window, x, use);
  }
  if (is_depthwise) return converted(apply_to_floats(window, input.tensor, use), {dtype});
  Tensor sums(DType::int32, *use.result.shape);
  apply_packed(window, pairs_in(evened(std::move(input.tensor), group_inputs_)), pairs_, {}, sums);
  return converted(std::move(sums), {dtype});
}

template <class Number>
Tensor Filter::apply_plainly(const kernels::Window& window, const Tensor& x, const FilterUse& use) const {
  constexpr DType wide = wide_type<Number>;
  const DType dtype = use.result.dtype;
  const auto widened = [&](const Tensor& values, const Tensor* zero_point) {
    return is_real_ ? converted(values, {wide}) : centered(values, zero_point, wide).tensor;
  };
  kernels::Bounds<Number> range;
  if (!is_real_) range = {static_cast<Number>(lowest_of(dtype)), static_cast<Number>(highest_of(dtype))};

  Tensor sums(wide, *use.result.shape);
  const std::span<Number> elements = sums.elements<Number>();
  if (weights_.size() > 0) {
    const Tensor input = widened(x, use.input_zero_point);
    const Tensor weights = widened(weights_, &zero_point_);
    const bool fits = kernels::convolve_plainly(window, {group_inputs_ * groups_, outputs_, groups_},
                                                input.elements<Number>(), weights.elements<Number>(), range, elements);
    if (!fits && use.overflow == prim::Overflow::unpredictable) fail_unpredictable("a sum overflows ", name_of(dtype));
  }
  const std::span<const Number> bias = bias_.elements<Number>();
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if constexpr (std::is_same_v<Number, double>) {
      elements[i] = kernels::clamped<double>(elements[i] + bias[i % outputs_], use.bounds.low, use.bounds.high);
    } else {
      elements[i] = wrapping_add(elements[i], bias[i % outputs_]);
    }
  }
  return converted(std::move(sums), {.to = dtype, .overflow = is_real_ ? prim::Overflow::wrap : use.overflow});
}

}  // namespace tl::runtime
