#include "formats/xmodel/tensors.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/text.h"

namespace tl::xmodel {
namespace {

// By their numbers on the wire.
constexpr auto families = std::to_array<std::string_view>({"INT", "UINT", "XINT", "XUINT", "FLOAT", "BFLOAT"});

const Literal* integer_attribute(const Attributes& attributes, std::string_view name) {
  const Literal* value = find_attribute(attributes, name);
  return value != nullptr && value->kind == Literal::Kind::integer ? value : nullptr;
}

std::string type_name_of(const TensorMessage& tensor) {
  if (tensor.bit_width > 0 && tensor.data_type >= 0 && tensor.data_type < std::ssize(families)) {
    return concat(families[tensor.data_type], tensor.bit_width);
  }
  // Early files have no width, and number whole types. These two are all that they are known to hold.
  if (tensor.bit_width == 0 && tensor.data_type == 0) return "XINT8";
  if (tensor.bit_width == 0 && tensor.data_type == 8) return "FLOAT32";
  return concat("type ", tensor.data_type, " of ", tensor.bit_width, " bits");
}

// 2^-fix_point. The fix point is on the tensor, or else on the operator that quantises it.
std::optional<double> step_of(const OperatorMessage& op) {
  constexpr std::int64_t widest = 1000;
  const Literal* fix_point = integer_attribute(op.output->attributes, "fix_point");
  if (fix_point == nullptr) fix_point = integer_attribute(op.attributes, "fix_point");
  if (fix_point == nullptr || fix_point->integer < -widest || fix_point->integer > widest) return std::nullopt;
  return std::ldexp(1.0, -static_cast<int>(fix_point->integer));
}

// The lowest and the highest number that a `fix` can give.
std::optional<Literal> range_of(const OperatorMessage& op, double step) {
  const Literal* bits = integer_attribute(op.attributes, "bit_width");
  const Literal* is_signed = find_attribute(op.attributes, "if_signed");
  if (bits == nullptr || is_signed == nullptr || bits->integer < 1 || bits->integer > 32) return std::nullopt;
  const double count = std::ldexp(1.0, static_cast<int>(bits->integer));
  const double lowest = is_signed->integer != 0 ? -count / 2 : 0;
  return Literal::of_list({Literal::of_float64(lowest * step), Literal::of_float64((lowest + count - 1) * step)});
}

}  // namespace

DType dtype_spelled(std::string_view name) {
  std::string spelling = lower_case(name);
  if (spelling.starts_with('x')) spelling.erase(0, 1);
  const std::size_t digits = std::min(spelling.find_first_of("0123456789"), spelling.size());
  const std::int64_t bits = parse_integer(spelling.substr(digits)).value_or(0);
  if (bits <= 0 || bits > 64) return DType::unknown;
  // Each element takes whole bytes, however few bits it uses.
  const DType dtype = dtype_named(concat(spelling.substr(0, digits), (bits + 7) / 8 * 8)).value_or(DType::unknown);
  return dtype == DType::int48 ? DType::unknown : dtype;
}

Value output_of(const OperatorMessage& op, Model& model) {
  if (!op.output) return {.name = model.add_text(op.name)};
  const TensorMessage& tensor = *op.output;
  const std::string type_name = type_name_of(tensor);
  Value value{.name = model.add_text(tensor.name.empty() ? op.name : tensor.name), .dtype = dtype_spelled(type_name)};
  if (!tensor.name.empty() && tensor.name != op.name) value.aliases = model.add_range<Text>({model.add_text(op.name)});
  if (!equal_ignoring_case(type_name, name_of(value.dtype))) value.type_name = model.add_text(type_name);
  model.set_shape(value, tensor.dims);

  Attributes annotations = tensor.attributes;
  const std::optional<double> step = step_of(op);
  if (step && is_integer(value.dtype)) {
    value.quantization.scales = model.add_range<double>({*step});
    value.quantization.zero_points = model.add_range<std::int64_t>({0});
  } else if (step && op.type == "fix") {
    // These floats are already the real numbers, so they have a grid but no scale.
    annotations.push_back({"step", Literal::of_float64(*step)});
    if (const std::optional<Literal> range = range_of(op, *step)) annotations.push_back({"range", *range});
  }
  value.annotations = model.add_attributes(annotations);
  return value;
}

}  // namespace tl::xmodel
