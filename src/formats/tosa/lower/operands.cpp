#include "formats/tosa/lower/operands.h"

#include <algorithm>

#include "formats/tosa/edition.h"

namespace tl::tosa {
namespace {

constexpr std::int64_t middle_of_uint16 = 32768;

// An unsigned zero point may be stated by its value or by its bits.
Var stated_zero_point(NodeLowering& n, std::string_view attribute, DType dtype) {
  const std::int64_t value = n.integer(attribute, 0);
  const bool is_unsigned = class_of(dtype) == DTypeClass::unsigned_integer;
  const std::int64_t highest = is_real(dtype) ? 0 : highest_of(dtype);
  const std::int64_t lowest = is_real(dtype) ? 0 : is_unsigned ? -(highest + 1) / 2 : lowest_of(dtype);
  if (value < lowest || value > highest)
    fail_invalid(attribute, " is ", value, ", which is no zero point of ", name_of(dtype));
  return n.b.constant(Tensor::of_integers(dtype, {}, {value}));
}

}  // namespace

bool is_early(const NodeLowering& n) { return is_before_1_0(n.version()); }

bool checks_data(const NodeLowering& n) { return n.lowering.purpose() == LoweringPurpose::run; }

DType result_dtype(const NodeLowering& n) { return n.stated_output_type().dtype; }

Var input_of_rank(NodeLowering& n, std::size_t index, std::int64_t rank) {
  const Var x = n.input(index);
  if (n.b.rank(x) != rank) {
    fail_invalid("its input ", n.model[n.model[n.node.inputs][index].name], " has rank ", n.b.rank(x),
                 ", but needs rank ", rank);
  }
  return x;
}

std::int64_t axis_of(NodeLowering& n, Var x) {
  const std::int64_t axis = n.integer("axis");
  if (axis < 0 || axis >= n.b.rank(x)) fail_invalid("the axis is ", axis, ", but the input has rank ", n.b.rank(x));
  return axis;
}

prim::NanMode nan_mode_of(NodeLowering& n) {
  const std::int64_t mode = n.integer("nan_mode", 0);
  if (mode > 2) fail_invalid("nan_mode is ", mode, ", which is neither PROPAGATE nor IGNORE");
  return mode == 2 ? prim::NanMode::ignore : prim::NanMode::propagate;
}

std::string enum_text(NodeLowering& n, std::string_view attribute) {
  const Literal* value = n.find(attribute);
  return value == nullptr ? "missing" : literal_text(*value);
}

void require_same_size(std::int64_t a, std::int64_t b, std::string_view what) {
  if (a != b && a != unknown_dim && b != unknown_dim) fail_invalid(what, " differ: ", a, " and ", b);
}

void require_at_least(const prim::Integers& values, std::int64_t least, std::string_view what) {
  if (std::ranges::any_of(values, [&](std::int64_t value) { return value < least; })) {
    fail_invalid(what, " is ", join(values, ", "), ", but no entry may be below ", least);
  }
}

prim::Integers size_list(NodeLowering& n, std::size_t index, std::string_view attribute, std::size_t count) {
  n.ignore({attribute});
  prim::Integers sizes = index < n.input_count() ? n.b.integers(n.input(index)) : n.integers(attribute);
  if (sizes.size() != count) fail_invalid(attribute, " has ", counted(sizes.size(), "element"), ", but needs ", count);
  return sizes;
}

Var vector_parameter(NodeLowering& n, std::size_t index, std::string_view attribute, DType dtype) {
  n.ignore({attribute});
  if (index < n.input_count()) {
    const Var x = input_of_rank(n, index, 1);
    if (n.b.dtype(x) != dtype) fail_invalid(attribute, " is ", name_of(n.b.dtype(x)), ", but must be ", name_of(dtype));
    return x;
  }
  const prim::Integers values = n.integers(attribute);
  for (const std::int64_t value : values) {
    if (value < lowest_of(dtype) || value > highest_of(dtype)) {
      fail_invalid(attribute, " holds ", value, ", which is no ", name_of(dtype));
    }
  }
  return n.b.constant(Tensor::of_integers(dtype, {std::ssize(values)}, values));
}

Var zero_point(NodeLowering& n, std::size_t index, std::string_view attribute, DType dtype) {
  Builder& b = n.b;
  Var stated = is_early(n) ? stated_zero_point(n, attribute, dtype) : n.input(index);
  const std::int64_t count = element_count(b.static_shape(stated));
  if (count != 1) fail_invalid(attribute, " has ", counted(count, "element"), ", but needs one");
  const Var point = b.convert(b.reshape(stated, prim::Integers{}), dtype);
  if (dtype == DType::int8 || dtype == DType::uint8) return point;

  const std::int64_t other = dtype == DType::uint16 ? middle_of_uint16 : 0;
  const std::string rule = concat(attribute, " must be 0", other == 0 ? "" : " or 32768", " for ", name_of(dtype));
  if (const std::optional<Tensor> known = b.known_tensor(stated)) {
    const double value = known->converted(dtype).real_at(0);
    if (value != 0 && value != static_cast<double>(other)) fail_invalid(rule, ", but is ", value);
  } else if (checks_data(n)) {
    b.require(b.binary(prim::BinaryOp::logical_or, b.equal(point, 0), b.equal(point, other)), rule, ErrorKind::invalid);
  }
  return point;
}

Var product_zero_point(NodeLowering& n, std::size_t index, std::string_view attribute, DType dtype) {
  const Var point = zero_point(n, index, attribute, dtype);
  return dtype == DType::int8 ? point : Var();
}

void require_within(NodeLowering& n, Var x, std::int64_t low, std::int64_t high, std::string_view message) {
  if (!checks_data(n)) return;
  if (const std::optional<Tensor> known = n.b.known_tensor(x)) {
    if (std::ranges::all_of(known->to_integers(), [&](std::int64_t value) { return low <= value && value <= high; }))
      return;
  }
  n.b.require(n.b.equal(x, n.b.clamp(x, static_cast<double>(low), static_cast<double>(high))), message);
}

Var saturate(Builder& b, Var x, DType dtype) {
  return b.dtype(x) == dtype ? x : b.emit(prim::Convert{.to = dtype, .overflow = prim::Overflow::saturate}, {x});
}

}  // namespace tl::tosa
