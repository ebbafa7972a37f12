#include "runtime/tuned/elementwise.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "program/scalar_arithmetic.h"
#include "program/shape_rules.h"
#include "runtime/ops/binary.h"
#include "runtime/ops/quantize.h"
#include "runtime/ops/unary.h"
#include "runtime/tuned/shortcuts.h"

namespace tl::runtime {
namespace {

using kernels::Stage;
using prim::BinaryOp;
using prim::UnaryOp;
using Slot = Chain::Slot;

double real_in(std::int32_t lane) { return std::bit_cast<float>(lane); }
std::int32_t lane_of(double real) { return std::bit_cast<std::int32_t>(static_cast<float>(real)); }
std::int32_t lane_of(Integer integer) { return static_cast<std::int32_t>(integer); }

std::optional<Stage> rounding_stage(prim::Rounding rounding) {
  switch (rounding) {
    case prim::Rounding::half_even: return Stage::round_half_even;
    case prim::Rounding::half_away: return Stage::round_half_away;
    case prim::Rounding::half_up: return Stage::round_half_up;
    case prim::Rounding::toward_zero: return Stage::trunc;
    case prim::Rounding::floor: return Stage::floor;
    case prim::Rounding::ceil: return Stage::ceil;
    default: return std::nullopt;
  }
}

constexpr std::int64_t table_entries = 256;

// A gather from a constant list, by so few indices that their low bytes tell them apart. None is out of range.
bool is_look_up(const Facts& facts, const Step& step) {
  const auto* gather = primitive_of<prim::Gather>(step);
  const Var table = step.inputs[0];
  if (!gather || !facts.constant(table) || facts.shape(table).size() != 1) return false;
  const bool wraps =
      gather->bad_index == prim::BadIndex::wrap_or_unpredictable || gather->bad_index == prim::BadIndex::wrap_or_zero;
  const auto size = static_cast<double>(facts.size(table));
  const Interval indices = facts.range(step.inputs[1]);
  return indices.high - indices.low < table_entries && indices.lies_in({wraps ? -size : 0, size - 1});
}

// A conversion to which fusion gave a second operand: float64 factors, by which the first is multiplied.
bool is_wide_scaling(const Step& step) { return primitive_of<prim::Convert>(step) && step.inputs.size() == 2; }

class StageWriter {
 public:
  StageWriter(Chain& chain, const Facts& facts, const Step& step, const SlotOf& slot_of, const NameNode& name_node)
      : chain_(chain),
        facts_(facts),
        step_(step),
        slot_of_(slot_of),
        name_node_(name_node),
        from_(facts.dtype(step.inputs[0])),
        to_(facts.dtype(step.outputs[0])),
        is_exact_(facts.never_overflows(step.outputs[0])) {}

  Slot write() {
    if (const auto* unary = primitive_of<prim::Unary>(step_)) return is_real(from_) ? real(*unary) : integer(*unary);
    if (const auto* binary = primitive_of<prim::Binary>(step_))
      return is_real(from_) ? real(*binary) : integer(*binary);
    if (const auto* bounds = primitive_of<prim::Clamp>(step_)) {
      if (is_real(from_)) return clamp(in(0), bounds->low, bounds->high);
      const IntegerType type(from_);
      return clamp_integers({static_cast<double>(type.from_real(std::ceil(bounds->low))),
                             static_cast<double>(type.from_real(std::floor(bounds->high)))});
    }
    if (const auto* conversion = primitive_of<prim::Convert>(step_)) {
      return is_wide_scaling(step_) ? scale_widely(conversion->rounding) : convert(*conversion);
    }
    if (const auto* scaling = primitive_of<prim::Rescale>(step_)) return rescale(*scaling);
    if (const auto* quantize = primitive_of<prim::FakeQuantize>(step_)) return fake_quantize(*quantize);
    if (primitive_of<prim::Select>(step_)) return chain_.apply(Stage::select, {in(0), in(1), in(2)});
    return primitive_of<prim::Gather>(step_) ? look_up() : in(0);
  }

 private:
  Slot in(std::size_t index) { return slot_of_(step_.inputs[index]); }
  Slot on_both(Stage stage) { return apply_shortest(chain_, stage, {in(0), in(1)}); }
  Slot with(Stage stage, Slot x, double number) { return chain_.apply(stage, {x, chain_.real(number)}); }
  Slot times(Slot a, Slot b) { return chain_.apply(Stage::multiply, {a, b}); }

  Slot clamp(Slot x, double low, double high) {
    return chain_.apply(Stage::clamp, {x, chain_.real(low), chain_.real(high)});
  }

  Slot clamp_integers(const Interval& bounds) {
    if (facts_.range(step_.inputs[0]).lies_in(bounds)) return in(0);
    return chain_.apply(Stage::clamp_integers, {in(0), chain_.integer(bounds.low), chain_.integer(bounds.high)});
  }

  // The plain arithmetic on all of the step's operands. What it throws names this step's node, not the chain's.
  Slot each(Chain::EachLane function) {
    Chain::Slots inputs;
    for (std::size_t i = 0; i < step_.inputs.size(); ++i) inputs.push_back(in(i));
    return chain_.apply(
        [function = std::move(function), node = step_.instruction->node,
         &name_node = name_node_](const std::int32_t* lanes) {
          std::int32_t result = 0;
          on_behalf_of(node, name_node, [&] { result = function(lanes); });
          return result;
        },
        std::move(inputs));
  }

  Slot real(const prim::Unary& unary) {
    const Slot x = in(0);
    const auto of = [&](Stage stage, Slot input) { return chain_.apply(stage, {input}); };
    switch (unary.op) {
      case UnaryOp::abs: return of(Stage::abs, x);
      case UnaryOp::negate: return with(Stage::multiply, x, -1);
      case UnaryOp::relu: return clamp(x, 0, HUGE_VAL);
      case UnaryOp::reciprocal: return chain_.apply(Stage::divide, {chain_.real(1), x});
      case UnaryOp::sqrt: return of(Stage::sqrt, x);
      case UnaryOp::rsqrt: return chain_.apply(Stage::divide, {chain_.real(1), of(Stage::sqrt, x)});
      case UnaryOp::exp: return of(Stage::exp, x);
      case UnaryOp::tanh: return of(Stage::tanh, x);
      case UnaryOp::erf: return of(Stage::erf, x);
      case UnaryOp::sigmoid: return of(Stage::sigmoid, x);
      case UnaryOp::hard_swish: return of(Stage::hard_swish, x);
      case UnaryOp::leaky_relu: return with(Stage::prelu, x, unary.alpha);
      case UnaryOp::hard_sigmoid:
        return clamp(with(Stage::add, with(Stage::multiply, x, unary.alpha), unary.beta), 0, 1);
      case UnaryOp::swish:
        return times(x, of(Stage::sigmoid, unary.alpha == 1 ? x : with(Stage::multiply, x, unary.alpha)));
      case UnaryOp::gelu: {
        const Slot erf = of(Stage::erf, with(Stage::multiply, x, std::numbers::sqrt2 / 2));
        return times(with(Stage::multiply, x, 0.5), with(Stage::add, erf, 1));
      }
      case UnaryOp::gelu_tanh: {
        // (1 + tanh(u)) / 2 is sigmoid(2u).
        constexpr double factor = 2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
        const Slot slope = with(Stage::add, with(Stage::multiply, times(x, x), 0.044715 * factor), factor);
        return times(x, of(Stage::sigmoid, times(x, slope)));
      }
      case UnaryOp::round:
        if (const std::optional<Stage> stage = rounding_stage(unary.rounding)) return of(*stage, x);
        [[fallthrough]];
      default:
        return each([unary](const std::int32_t* lanes) { return lane_of(real_result(unary, real_in(lanes[0]))); });
    }
  }

  Slot integer(const prim::Unary& unary) {
    return each([op = unary.op, type = IntegerType(from_, unary.overflow)](const std::int32_t* lanes) {
      return lane_of(integer_result(op, type, lanes[0]));
    });
  }

  Slot real(const prim::Binary& binary) {
    const bool keeps_nan = binary.nan == prim::NanMode::propagate;
    const Tensor* second = facts_.constant(step_.inputs[1]);
    switch (binary.op) {
      case BinaryOp::add: return on_both(Stage::add);
      case BinaryOp::subtract: return on_both(Stage::subtract);
      case BinaryOp::multiply: return on_both(Stage::multiply);
      case BinaryOp::divide: return on_both(Stage::divide);
      case BinaryOp::prelu: return on_both(Stage::prelu);
      case BinaryOp::squared_difference: {
        const Slot difference = on_both(Stage::subtract);
        return times(difference, difference);
      }
      case BinaryOp::minimum:
      case BinaryOp::maximum:
        if (keeps_nan) return on_both(binary.op == BinaryOp::minimum ? Stage::minimum : Stage::maximum);
        break;
      case BinaryOp::power:
        if (second && second->size() == 1 && second->real_at(0) == 2) return times(in(0), in(0));
        break;
      default: break;
    }
    return each([binary](const std::int32_t* lanes) {
      return lane_of(real_result(binary, DType::float32, real_in(lanes[0]), real_in(lanes[1])));
    });
  }

  Slot less(std::size_t a, std::size_t b) { return chain_.apply(Stage::less_integers, {in(a), in(b)}); }
  Slot differ() { return chain_.apply(Stage::add_integers, {less(0, 1), less(1, 0)}); }
  Slot negated(Slot truth) { return chain_.apply(Stage::subtract_integers, {chain_.integer(1), truth}); }

  Slot integer(const prim::Binary& binary) {
    const bool may_wrap = is_exact_ || (from_ == DType::int32 && binary.overflow == prim::Overflow::wrap);
    const Tensor* second = facts_.constant(step_.inputs[1]);
    const bool is_zero = second && second->size() == 1 && second->integer_at(0) == 0;
    if (binary.op == BinaryOp::add && may_wrap) return is_zero ? in(0) : on_both(Stage::add_integers);
    if (binary.op == BinaryOp::subtract && may_wrap) return is_zero ? in(0) : on_both(Stage::subtract_integers);
    if (binary.op == BinaryOp::multiply && may_wrap) return on_both(Stage::multiply_integers);
    if (binary.op == BinaryOp::shift_left && is_exact_ && second && second->size() == 1 && second->integer_at(0) < 31) {
      return chain_.apply(Stage::multiply_integers, {in(0), chain_.integer(std::exp2(second->real_at(0)))});
    }
    switch (binary.op) {
      case BinaryOp::less: return less(0, 1);
      case BinaryOp::greater: return less(1, 0);
      case BinaryOp::less_equal: return negated(less(1, 0));
      case BinaryOp::greater_equal: return negated(less(0, 1));
      case BinaryOp::not_equal: return differ();
      case BinaryOp::equal: return negated(differ());
      case BinaryOp::minimum: return chain_.apply(Stage::clamp_integers, {in(0), chain_.integer(-HUGE_VAL), in(1)});
      case BinaryOp::maximum: return chain_.apply(Stage::clamp_integers, {in(0), in(1), chain_.integer(HUGE_VAL)});
      default:
        return each([op = binary.op, type = IntegerType(from_, binary.overflow)](const std::int32_t* lanes) {
          return lane_of(integer_result(op, type, lanes[0], lanes[1]));
        });
    }
  }

  Slot convert(const prim::Convert& conversion) {
    if (is_real(to_)) return is_real(from_) ? in(0) : chain_.apply(Stage::to_float, {in(0)});
    const IntegerType type(to_, conversion.overflow);
    const Interval bounds = Interval::of(to_);
    if (!is_real(from_)) {
      if (is_exact_ || conversion.overflow == prim::Overflow::saturate) return clamp_integers(bounds);
      return each([type](const std::int32_t* lanes) { return lane_of(type.fit(lanes[0])); });
    }
    if (const std::optional<Stage> stage = rounding_stage(conversion.rounding); stage && bits_of(to_) <= 16) {
      const Slot whole = *stage == Stage::round_half_even ? in(0) : chain_.apply(*stage, {in(0)});
      return chain_.apply(Stage::quantize, {whole, chain_.real(bounds.low), chain_.real(bounds.high)});
    }
    return each([type, rounding = conversion.rounding](const std::int32_t* lanes) {
      return lane_of(type.from_real(rounded(real_in(lanes[0]), rounding)));
    });
  }

  // Each factor comes as its two halves.
  Slot scale_widely(prim::Rounding rounding) {
    const Tensor& factors = *facts_.constant(step_.inputs[1]);
    const auto half = [&](int shift) {
      const auto bits = [=](double factor) { return Integer{lane_of(std::bit_cast<Integer>(factor) >> shift)}; };
      return chain_.constant(map_elements<double>({DType::int32, factors.shape()}, bits, factors),
                             facts_.shape(step_.outputs[0]));
    };
    return chain_.apply(
        [rounding, type = IntegerType(to_)](const std::int32_t* lanes) {
          const auto factor = std::bit_cast<double>(std::array{lanes[1], lanes[2]});
          return lane_of(type.from_real(rounded(lanes[0] * factor, rounding)));
        },
        {in(0), half(0), half(32)});
  }

  Slot fake_quantize(const prim::FakeQuantize& quantize) {
    const auto steps = static_cast<double>(quantize.levels - 1);
    const auto width = [&](std::size_t first) {
      const Tensor* low = facts_.constant(step_.inputs[first]);
      const Tensor* high = facts_.constant(step_.inputs[first + 1]);
      if (!low || !high) return Tensor::of_reals(DType::float32, {}, {0});
      return map_elements<double>({DType::float32, broadcast_shapes(low->shape(), high->shape())}, std::minus(), *high,
                                  *low);
    };
    const auto rises = [](const Tensor& widths) {
      return std::ranges::all_of(widths.elements<float>(), [](float size) { return size > 0 && std::isfinite(size); });
    };
    const Tensor range = width(3);
    if (!rises(width(1)) || !rises(range)) {
      return chain_.apply(Stage::fake_quantize, {in(0), in(1), in(2), in(3), in(4), chain_.real(steps)});
    }
    if (width(1).size() == 1 && range.size() == 1 && steps >= 1 && steps <= kernels::most_even_steps) {
      const auto bound = [&](std::size_t index) { return facts_.constant(step_.inputs[index])->real_at(0); };
      return chain_.apply(Stage::fake_quantize_evenly,
                          {in(0), chain_.settings({bound(1), bound(2), bound(3), range.real_at(0), steps})});
    }
    const Slot out_range = chain_.constant(range, facts_.shape(step_.outputs[0]));
    return chain_.apply(Stage::fake_quantize_rising, {in(0), in(1), in(2), in(3), out_range, chain_.real(steps)});
  }

  // Where nothing overflows, both ways to round twice come to one rounding term that depends on the sign.
  Slot rescale(const prim::Rescale& scaling) {
    const Tensor* multipliers = facts_.constant(step_.inputs[1]);
    const Tensor* shifts = facts_.constant(step_.inputs[2]);
    if (!is_exact_ || !multipliers || !shifts) {
      return each([scaling, type = IntegerType(DType::int32, scaling.overflow)](const std::int32_t* lanes) {
        return lane_of(rescaled(scaling.rounding, type, lanes[0], lanes[1], lanes[2]));
      });
    }
    const bool rounds_once = scaling.rounding == prim::RescaleRounding::single;
    const Tensor nudges = map_elements<Integer>(
        {DType::int32, shifts->shape()},
        [=](Integer shift) { return rounds_once || shift <= 31 ? 0 : Integer{1} << 30; }, *shifts);
    const auto over_shift = [&](const Tensor& numbers) {
      return map_elements<double>(
          {DType::float32, broadcast_shapes(numbers.shape(), shifts->shape())},
          [](double number, double shift) { return std::ldexp(number, -static_cast<int>(shift)); }, numbers, *shifts);
    };
    const Shape& shape = facts_.shape(step_.outputs[0]);
    Chain::Slots inputs{in(0), in(1), in(2), chain_.constant(nudges, shape)};
    // A factor this small comes from sums that are about to be narrowed.
    if (facts_.range(step_.inputs[2]).high <= 33) return chain_.apply(Stage::rescale, std::move(inputs));
    inputs.push_back(chain_.constant(over_shift(*multipliers), shape));
    inputs.push_back(chain_.constant(over_shift(nudges), shape));
    return chain_.apply(Stage::rescale_to_small, std::move(inputs));
  }

  Slot look_up() {
    const Tensor& table = *facts_.constant(step_.inputs[0]);
    const Interval indices = facts_.range(step_.inputs[1]);
    Tensor entries(is_real(from_) ? DType::float32 : DType::int32, {table_entries});
    for (auto index = static_cast<Integer>(indices.low); index <= static_cast<Integer>(indices.high); ++index) {
      const auto place = static_cast<std::size_t>(index < 0 ? index + table.shape()[0] : index);
      entries.set_real(static_cast<std::uint8_t>(index), table.real_at(place));
    }
    return chain_.apply(Stage::look_up, {in(1), chain_.table(std::move(entries))});
  }

  Chain& chain_;
  const Facts& facts_;
  const Step& step_;
  const SlotOf& slot_of_;
  const NameNode& name_node_;
  DType from_;
  DType to_;
  bool is_exact_;
};

bool has_stages(const Facts& facts, const Step& step) {
  const DType from = facts.dtype(step.inputs[0]);
  const DType to = facts.dtype(step.outputs[0]);
  if (const auto* binary = primitive_of<prim::Binary>(step)) {
    return to != DType::boolean || (is_integer(from) && binary->op <= BinaryOp::greater_equal);
  }
  if (const auto* convert = primitive_of<prim::Convert>(step)) {
    return to != DType::boolean && !(is_real(from) && is_real(to) && convert->overflow == prim::Overflow::saturate);
  }
  if (primitive_of<prim::Clamp>(step)) return !is_real(from) || clamp_bounds(step);
  if (primitive_of<prim::Unary>(step)) return to != DType::boolean;
  return primitive_of<prim::Rescale>(step) || primitive_of<prim::FakeQuantize>(step) ||
         primitive_of<prim::Select>(step) || is_look_up(facts, step);
}

}  // namespace

std::optional<kernels::Bounds<float>> clamp_bounds(const Step& step) {
  const auto* unary = primitive_of<prim::Unary>(step);
  if (unary && unary->op == UnaryOp::relu) return kernels::Bounds<float>{.low = 0};
  const auto* clamp = primitive_of<prim::Clamp>(step);
  if (!clamp || clamp->nan != prim::NanMode::propagate) return std::nullopt;
  return kernels::Bounds<float>{static_cast<float>(clamp->low), static_cast<float>(clamp->high)};
}

bool can_chain(const Facts& facts, const Step& step) {
  if (!facts.has_plain_shapes(step) || !facts.storage(step.outputs[0]) || step.inputs.empty()) return false;
  if (primitive_of<prim::Reshape>(step)) return facts.storage(step.inputs[0]) && facts.constant(step.inputs[1]);
  if (is_wide_scaling(step)) {
    return is_integer(facts.dtype(step.inputs[0])) && facts.storage(step.inputs[0]) &&
           is_integer(facts.dtype(step.outputs[0]));
  }
  return has_stages(facts, step) && std::ranges::all_of(step.inputs, [&](Var x) { return x && facts.storage(x); });
}

Slot add_to_chain(Chain& chain, const Facts& facts, const Step& step, const SlotOf& slot_of,
                  const NameNode& name_node) {
  return StageWriter(chain, facts, step, slot_of, name_node).write();
}

}  // namespace tl::runtime
