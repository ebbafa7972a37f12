#include <algorithm>
#include <array>

#include "formats/tosa/lower/operands.h"

namespace tl::tosa {
namespace {

using prim::Overflow;

// The type that the bits stand for.
DType meant_type(NodeLowering& n, DType dtype, std::string_view flag) {
  if (!n.boolean(flag, false) || class_of(dtype) == DTypeClass::unsigned_integer) return dtype;
  if (bits_of(dtype) > 16) fail_invalid(flag, " is set, but ", name_of(dtype), " cannot be unsigned");
  return dtype == DType::int8 ? DType::uint8 : DType::uint16;
}

// Rounding once is always within the tolerance of INEXACT_ROUND.
bool rounds_twice(NodeLowering& n) {
  if (is_early(n)) return n.boolean("double_round");
  const std::string mode = enum_text(n, "rounding_mode");
  if (!mode.ends_with("_ROUND")) fail_invalid("rounding_mode is ", mode);
  return mode == "DOUBLE_ROUND";
}

void require_allowed_signs(const NodeLowering& n, DType from, DType to) {
  const bool from_unsigned = class_of(from) == DTypeClass::unsigned_integer;
  const bool to_unsigned = class_of(to) == DTypeClass::unsigned_integer;
  const bool is_refused =
      is_early(n) ? (from == DType::uint16 && to == DType::int32) || (from == DType::int32 && to == DType::uint16)
                  : (from_unsigned && (to_unsigned || to == DType::int32)) || (to_unsigned && bits_of(from) > 16);
  if (is_refused) fail_invalid("TOSA ", n.version(), " has no RESCALE from ", name_of(from), " to ", name_of(to));
}

// With a 32-bit multiplier, a value must have fewer bits than the shift.
void require_room_to_shift(NodeLowering& n, Var value, Var shift, DType from) {
  if (!checks_data(n)) return;
  Builder& b = n.b;
  const int value_bits = std::min(bits_of(from) + 1, 32);
  if (const std::optional<Tensor> known = b.known_tensor(shift)) {
    if (std::ranges::min(known->to_integers()) >= value_bits) return;
  }
  const Var top = b.binary(prim::BinaryOp::shift_right, value, b.subtract(b.convert(shift, DType::int32), 1));
  require_within(n, top, -1, 0, "a value has too many bits for its shift");
}

void lower_rescale(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  const DType from = meant_type(n, b.dtype(x), "input_unsigned");
  const DType to = meant_type(n, result_dtype(n), "output_unsigned");
  const bool is_scale32 = n.boolean("scale32");
  const bool is_double = rounds_twice(n);
  require_allowed_signs(n, from, to);
  if (is_scale32 && from == DType::int48) fail_invalid("int48 cannot take a 32-bit multiplier");
  if (is_double && !is_scale32) fail_invalid("double rounding needs a 32-bit multiplier");

  const bool is_per_channel = n.boolean("per_channel");
  if (is_per_channel && b.rank(x) == 0) fail_invalid("per_channel is set, but a scalar has no channels");
  const auto factor = [&](std::size_t index, std::string_view name, DType dtype) {
    const Var values = vector_parameter(n, index, name, dtype);
    require_same_size(b.dim(values, 0), is_per_channel ? b.dim(x, -1) : 1,
                      concat("the lengths of ", name, " and of what it scales"));
    return is_per_channel ? values : b.reshape(values, prim::Integers{});
  };
  const DType multiplier_type = is_scale32 ? DType::int32 : DType::int16;
  const Var multiplier = factor(1, "multiplier", multiplier_type);
  const Var shift = factor(2, "shift", DType::int8);
  require_within(n, multiplier, 0, highest_of(multiplier_type), "a multiplier is negative");
  require_within(n, shift, 2, 62, "a shift is outside 2 to 62");

  const Var input_zp = zero_point(n, 3, "input_zp", from);
  const Var output_zp = zero_point(n, 4, "output_zp", to);
  Var value = x;
  if (bits_of(from) <= 16)
    value = b.subtract(b.convert(b.convert(x, from), DType::int32), b.convert(input_zp, DType::int32));
  if (is_scale32) require_room_to_shift(n, value, shift, from);
  const prim::RescaleRounding rounding = is_double ? prim::RescaleRounding::twice : prim::RescaleRounding::single;
  value = b.emit(prim::Rescale{.rounding = rounding, .overflow = Overflow::unpredictable}, {value, multiplier, shift});
  if (to != DType::int32) {
    value = b.emit(prim::Binary{.overflow = Overflow::unpredictable}, {value, b.convert(output_zp, DType::int32)});
  }
  n.set_output(b.convert(saturate(b, value, to), result_dtype(n)));
}

constexpr auto rescale_operators = std::to_array<OperatorRule>({{"RESCALE", lower_rescale}});

}  // namespace

OperatorRules rescale_rules() { return rescale_operators; }

}  // namespace tl::tosa
