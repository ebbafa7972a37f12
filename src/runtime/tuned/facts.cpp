#include "runtime/tuned/facts.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/ops/elements.h"

namespace tl::runtime {
namespace {

using kernels::Storage;

constexpr std::int64_t most_elements = std::int64_t{1} << 27;

template <class Function>
Interval at_corners(const Interval& a, const Interval& b, const Function& function) {
  const auto [low, high] = std::ranges::minmax(
      {function(a.low, b.low), function(a.low, b.high), function(a.high, b.low), function(a.high, b.high)});
  return {low, high};
}

Interval joined(const Interval& a, const Interval& b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }
Interval sum_of(const Interval& a, const Interval& b) { return {a.low + b.low, a.high + b.high}; }
Interval product_of(const Interval& a, const Interval& b) { return at_corners(a, b, std::multiplies()); }
Interval powers_of_two(const Interval& a) { return {std::exp2(a.low), std::exp2(a.high)}; }
Interval truth(bool always) { return {always ? 1.0 : 0.0, 1}; }

Interval range_of(const Tensor& tensor) {
  if (tensor.dtype() == DType::uint64) return Interval::of(DType::uint64);
  Integer low = tensor.size() == 0 ? 0 : tensor.integer_at(0);
  Integer high = low;
  std::array<Integer, 256> numbers{};
  for (std::size_t first = 0; first < tensor.size(); first += numbers.size()) {
    const std::span<Integer> part(numbers.data(), std::min(numbers.size(), tensor.size() - first));
    read_elements(tensor, first, part);
    for (const Integer number : part) {
      low = std::min(low, number);
      high = std::max(high, number);
    }
  }
  return {static_cast<double>(low), static_cast<double>(high)};
}

bool only_moves(const Step& step) {
  return primitive_of<prim::Reshape>(step) || primitive_of<prim::Transpose>(step) || primitive_of<prim::Slice>(step) ||
         primitive_of<prim::Broadcast>(step) || primitive_of<prim::Tile>(step);
}

}  // namespace

Interval Interval::of(DType dtype) {
  if (dtype == DType::uint64) return {0, 0x1p64};
  return {static_cast<double>(lowest_of(dtype)), static_cast<double>(highest_of(dtype))};
}

Facts::Facts(const Plan& plan)
    : plan_(plan), ranges_(plan.program.variables.size()), is_exact_(ranges_.size()), copy_of_(ranges_.size()) {
  for (const std::vector<Step>& steps : plan.blocks) {
    for (const Step& step : steps) {
      const auto is_integral = [&](Var x) { return !x || is_whole(dtype(x)); };
      if (!has_plain_shapes(step) || !is_integral(step.outputs[0]) || !std::ranges::all_of(step.inputs, is_integral)) {
        continue;
      }
      const Var result = step.outputs[0];
      const std::optional<Interval> exact = exact_range(step);
      if (!exact || !exact->is_below(0x1p52) || !exact->lies_in(Interval::of(dtype(result)))) continue;
      ranges_[result.index] = exact;
      is_exact_[result.index] = true;
      const auto* clamp = primitive_of<prim::Clamp>(step);
      if (clamp && range(step.inputs[0]).lies_in({clamp->low, clamp->high})) copy_of_[result.index] = step.inputs[0];
    }
  }
}

const Tensor* Facts::constant(Var x) const {
  return x && plan_.constants[x.index] ? &plan_.constants[x.index]->tensor : nullptr;
}

bool Facts::has_plain_shape(Var x) const {
  const TensorType& type = plan_.program[x].type;
  if (!type.shape || element_size(type.dtype) == 0 || (constant(x) && constant(x)->type() != type)) return false;
  const std::int64_t count = known_element_count(*type.shape).value_or(0);
  return count > 0 && count <= most_elements;
}

bool Facts::has_plain_shapes(const Step& step) const {
  return is_pure(step.instruction->primitive) && step.outputs.size() == 1 && has_plain_shape(step.outputs[0]) &&
         std::ranges::all_of(step.inputs, [&](Var x) { return !x || has_plain_shape(x); });
}

std::optional<Storage> Facts::storage(Var x) const {
  switch (dtype(x)) {
    case DType::float32: return Storage::float32;
    case DType::int4:
    case DType::int8: return Storage::int8;
    case DType::boolean:
    case DType::uint4:
    case DType::uint8: return Storage::uint8;
    case DType::int16: return Storage::int16;
    case DType::uint16: return Storage::uint16;
    case DType::int32: return Storage::int32;
    case DType::int48:
    case DType::int64:
      return range(x).lies_in(Interval::of(DType::int32)) ? std::optional(Storage::int64) : std::nullopt;
    default: return std::nullopt;
  }
}

Interval Facts::range(Var x) const {
  if (!x) return {0, 0};
  std::optional<Interval>& range = ranges_[x.index];
  if (!range) range = constant(x) ? range_of(*constant(x)) : Interval::of(dtype(x));
  return *range;
}

Interval Facts::range_less(Var x, Var zero_point) const {
  return at_corners(range(x), range(zero_point), std::minus());
}

std::optional<Interval> Facts::exact_range(const Step& step) const {
  if (step.inputs.empty()) return std::nullopt;
  const Var x = step.inputs[0];
  if (const auto* binary = primitive_of<prim::Binary>(step)) return binary_range(binary->op, x, step.inputs[1]);
  if (const auto* rescale = primitive_of<prim::Rescale>(step)) return rescale_range(*rescale, step);
  if (const auto* clamp = primitive_of<prim::Clamp>(step)) {
    const auto limited = [&](double value) {
      return std::min(std::max(value, std::ceil(clamp->low)), std::floor(clamp->high));
    };
    if (std::isunordered(clamp->low, clamp->high)) return std::nullopt;
    return Interval{limited(range(x).low), limited(range(x).high)};
  }
  if (const auto* unary = primitive_of<prim::Unary>(step)) {
    const auto [low, high] = range(x);
    if (unary->op == prim::UnaryOp::negate) return Interval{-high, -low};
    if (unary->op == prim::UnaryOp::abs) return Interval{0, std::max(-low, high)};
    return std::nullopt;
  }
  if (primitive_of<prim::Convert>(step) || only_moves(step)) return range(x);
  if (primitive_of<prim::Select>(step)) return joined(range(step.inputs[1]), range(step.inputs[2]));
  if (primitive_of<prim::Gather>(step)) return joined(range(x), {0, 0});
  return sum_range(step);
}

std::optional<Interval> Facts::binary_range(prim::BinaryOp op, Var a, Var b) const {
  using Op = prim::BinaryOp;
  const Interval x = range(a);
  const Interval y = range(b);
  if (!x.is_below(0x1p52) || !y.is_below(0x1p52)) return std::nullopt;
  const auto quotients = [&](const Interval& divisors) {
    const Interval exact = at_corners(x, divisors, std::divides());
    return Interval{std::floor(exact.low), op == Op::shift_right ? std::floor(exact.high) : std::ceil(exact.high)};
  };
  const bool is_shift = y.lies_in({0, 63});
  switch (op) {
    case Op::add: return sum_of(x, y);
    case Op::subtract: return range_less(a, b);
    case Op::multiply: return product_of(x, y);
    case Op::minimum: return Interval{std::min(x.low, y.low), std::min(x.high, y.high)};
    case Op::maximum: return Interval{std::max(x.low, y.low), std::max(x.high, y.high)};
    case Op::divide:
    case Op::floor_divide: return y.low > 0 ? std::optional(quotients(y)) : std::nullopt;
    case Op::shift_left: return is_shift ? std::optional(product_of(x, powers_of_two(y))) : std::nullopt;
    case Op::shift_right: return is_shift ? std::optional(quotients(powers_of_two(y))) : std::nullopt;
    case Op::bitwise_and: return y.low >= 0 ? std::optional(Interval{0, y.high}) : std::nullopt;
    case Op::equal: return truth(copy_of_[b.index] == a);
    case Op::less: return truth(x.high < y.low);
    case Op::less_equal: return truth(x.high <= y.low);
    case Op::logical_and: return truth(x.low > 0 && y.low > 0);
    default: return std::nullopt;
  }
}

std::optional<Interval> Facts::rescale_range(const prim::Rescale& rescale, const Step& step) const {
  const Interval lanes = Interval::of(DType::int32);
  const Interval x = range(step.inputs[0]);
  const Interval multipliers = range(step.inputs[1]);
  const Interval shifts = range(step.inputs[2]);
  if (!x.lies_in(lanes) || !multipliers.lies_in({0, lanes.high}) || !shifts.lies_in({1, 62})) return std::nullopt;
  const double raise = std::exp2(std::max(31 - shifts.low, 0.0));
  if (rescale.rounding == prim::RescaleRounding::high_multiply && !product_of(x, {raise, raise}).lies_in(lanes)) {
    return std::nullopt;
  }
  const Interval exact = at_corners(product_of(x, multipliers), powers_of_two(shifts), std::divides());
  return Interval{std::floor(exact.low) - 1, std::ceil(exact.high) + 1};
}

// Every partial sum lies in it too.
std::optional<Interval> Facts::sum_range(const Step& step) const {
  const Var x = step.inputs[0];
  const auto of_terms = [](const Interval& term, std::size_t count) {
    return product_of(term, {0, static_cast<double>(count)});
  };
  if (primitive_of<prim::Conv>(step)) {
    const Var weights = step.inputs[1];
    const Interval term = product_of(range_less(x, operand_of(step, 3)), range_less(weights, operand_of(step, 4)));
    const std::size_t depth = size(weights) / static_cast<std::size_t>(shape(weights).front());
    return sum_of(of_terms(term, depth), joined(range(operand_of(step, 2)), {0, 0}));
  }
  if (const auto* matmul = primitive_of<prim::MatMul>(step)) {
    const Interval term =
        product_of(range_less(x, operand_of(step, 2)), range_less(step.inputs[1], operand_of(step, 3)));
    return of_terms(term, static_cast<std::size_t>(shape(x).rbegin()[matmul->transpose_a ? 1 : 0]));
  }
  if (const auto* pool = primitive_of<prim::Pool>(step); pool && pool->op == prim::PoolOp::sum) {
    const std::int64_t taps = known_element_count(pool->kernel).value_or(most_elements);
    return of_terms(range(x), static_cast<std::size_t>(std::min(taps, most_elements)));
  }
  const auto* reduce = primitive_of<prim::Reduce>(step);
  if (reduce && reduce->op == prim::ReduceOp::sum) return of_terms(range(x), size(x) / size(step.outputs[0]));
  if (reduce && reduce->op == prim::ReduceOp::max) return range(x);
  return std::nullopt;
}

}  // namespace tl::runtime
