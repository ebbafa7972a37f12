#include "analysis/value_summary.h"

#include <algorithm>
#include <optional>

#include "core/quantization.h"

namespace tl {
namespace {

// One number, or one for each position along an axis.
struct Limit {
  std::vector<double> values;
  std::size_t run_length = 1;

  double at(std::size_t index) const {
    return values.size() == 1 ? values[0] : values[index / run_length % values.size()];
  }
};

Limit limit_of(const Tensor& bound, Dims dims) {
  if (bound.size() <= 1) return {bound.to_reals()};
  const Shape& shape = bound.shape();
  const auto axis = std::ranges::find(shape, static_cast<std::int64_t>(bound.size()));
  if (axis == shape.end() || shape.size() > dims.size()) return {};
  const auto inner_axes = static_cast<std::size_t>(shape.end() - axis - 1);
  return {bound.to_reals(), static_cast<std::size_t>(element_count(dims.last(inner_axes)))};
}

std::optional<double> number_in(const Literal* literal) {
  if (literal != nullptr && literal->is_real()) return literal->real;
  if (literal != nullptr && literal->kind == Literal::Kind::integer) return static_cast<double>(literal->integer);
  return std::nullopt;
}

// By the names that the catalogs give to such operands and attributes.
void add_node_limits(std::vector<Limit>& limits, const Model& model, const Node& node, Dims dims,
                     const ReadOperand& read_operand) {
  constexpr std::array<std::string_view, 6> names{"output_low", "output_high", "min", "max", "min_val", "max_val"};
  if (node.category != Category::activation && node.category != Category::quantization) return;
  for (const Port& port : model[node.inputs]) {
    if (port.value && std::ranges::contains(names, model[port.name])) {
      limits.push_back(limit_of(read_operand(port.value), dims));
    }
  }
  const Attributes attributes = model[node.attributes];
  for (const std::string_view name : names) {
    if (const auto number = number_in(find_attribute(attributes, name))) limits.push_back({{*number}});
  }
}

std::vector<Limit> limits_of(const Model& model, const Value& value, NodeId producer, const Tensor& tensor,
                             const ReadOperand& read_operand) {
  std::vector<Limit> limits;
  if (is_integer(tensor.dtype())) {
    if (bits_of(tensor.dtype()) > 16) return {};
    for (const std::int64_t end : {lowest_of(tensor.dtype()), highest_of(tensor.dtype())}) {
      if (!std::ranges::contains(model[value.quantization.zero_points], end))
        limits.push_back({{static_cast<double>(end)}});
    }
    return limits;
  }
  const Attributes annotations = model[value.annotations];
  if (const Literal* range = find_attribute(annotations, "range")) {
    for (const Literal& end : range->items) limits.push_back({{number_in(&end).value_or(0)}});
  }
  if (producer) add_node_limits(limits, model, model[producer], tensor.shape(), read_operand);
  std::erase_if(limits, [](const Limit& limit) { return limit.values.empty(); });
  return limits;
}

double share_at(const std::vector<Limit>& limits, const Tensor& tensor, bool counts_zero) {
  // A float that is computed to be its limit may miss it in the last digit.
  constexpr double tolerance = 1e-6;
  std::size_t count = 0;
  for (std::size_t index = 0; index < tensor.size(); ++index) {
    const double element = tensor.real_at(index);
    const auto is_reached = [&](const Limit& limit) {
      return std::abs(element - limit.at(index)) <= tolerance * std::abs(element);
    };
    if (std::isfinite(element) && (counts_zero || element != 0) && std::ranges::any_of(limits, is_reached)) ++count;
  }
  return static_cast<double>(count) / static_cast<double>(tensor.size());
}

template <class Real>
void add_elements(ValueSummary& summary, std::span<const Real> elements) {
  Real lowest = INFINITY;
  Real highest = -INFINITY;
  for (const Real element : elements) {
    if (std::isfinite(element)) {
      lowest = std::min(lowest, element);
      highest = std::max(highest, element);
    } else {
      ++(std::isnan(element) ? summary.nans : summary.infinities);
    }
  }
  if (lowest > highest) return;
  summary.lowest = lowest;
  summary.highest = highest;
}

}  // namespace

ValueSummary summary_of(const Model& model, ValueId value, NodeId producer, const Tensor& tensor,
                        const ReadOperand& read_operand) {
  ValueSummary summary{value, producer};
  if (tensor.size() == 0 || !(is_real(tensor.dtype()) || is_integer(tensor.dtype()))) return summary;
  const Quantization& quantization = model[value].quantization;
  if (tensor.dtype() == DType::float32) {
    add_elements(summary, tensor.elements<float>());
  } else if (tensor.dtype() == DType::float64) {
    add_elements(summary, tensor.elements<double>());
  } else {
    const Tensor reals = dequantized(model, is_integer(tensor.dtype()) ? quantization : Quantization{}, tensor);
    add_elements(summary, reals.elements<float>());
  }
  const std::vector<Limit> limits = limits_of(model, model[value], producer, tensor, read_operand);
  const bool is_shifted = is_integer(tensor.dtype()) && !quantization.scales.empty();
  if (!limits.empty()) summary.saturated = share_at(limits, tensor, is_shifted);
  return summary;
}

}  // namespace tl
