#include "formats/onnx/attributes.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/error.h"
#include "formats/onnx/element_types.h"
#include "formats/onnx/value_info.h"

namespace tl::onnx {
namespace {

using Kind = Literal::Kind;

constexpr std::int64_t most_listed_values = 64;
// Of AttributeProto.AttributeType.
enum AttributeKind : std::uint8_t { one_float = 1, one_int = 2, one_string = 3, floats = 6, ints = 7, strings = 8 };
// Of TensorProto.DataType.
constexpr std::int64_t float_type = 1;
constexpr std::int64_t int64_type = 7;
constexpr std::int64_t string_type = 8;

bool is_list_kind(std::int64_t kind) { return (kind >= floats && kind <= 10) || kind == 12 || kind == 14; }
bool is_list_field(std::uint32_t number) { return (number >= 7 && number <= 11) || number == 15 || number == 23; }

Literal values_of(const Tensor& tensor) {
  Literal list = Literal::of_list({});
  for (std::size_t i = 0; i < tensor.size(); ++i) {
    const DType dtype = tensor.dtype();
    list.items.push_back(dtype == DType::string    ? Literal::of_string(tensor.strings()[i])
                         : dtype == DType::float64 ? Literal::of_float64(tensor.real_at(i))
                         : is_real(dtype)          ? Literal::of_float32(static_cast<float>(tensor.real_at(i)))
                         : dtype == DType::uint64
                             ? Literal::of_unsigned(static_cast<std::uint64_t>(tensor.integer_at(i)))
                             : Literal::of_integer(tensor.integer_at(i)));
  }
  return list;
}

Literal describe(const Document& document, const StoredTensor& tensor) {
  const DType dtype = element_type(tensor.element_type);
  Attributes fields{{"type", Literal::of_string(name_of(dtype))}, {"shape", Literal::of_integers(tensor.shape)}};
  const bool is_at_hand = tensor.place.source == 0 && tensor.place.encoding != std::to_underlying(Encoding::sparse);
  const bool is_small = known_element_count(tensor.shape).value_or(most_listed_values + 1) <= most_listed_values;
  if (is_at_hand && is_small && dtype != DType::unknown && class_of(dtype) != DTypeClass::complex) {
    fields.push_back({"values", values_of(read_tensor(document, dtype, tensor.shape, tensor.place))});
  }
  return Literal::of_map(std::move(fields));
}

void append_floats(const Fields& field, std::vector<Literal>& items) {
  Bytes bytes;
  field.append_fixed(bytes);
  for (std::size_t offset = 0; offset + sizeof(float) <= bytes.size(); offset += sizeof(float)) {
    float value = 0;
    std::memcpy(&value, &bytes[offset], sizeof(float));
    items.push_back(Literal::of_float32(value));
  }
}

void append_integers(const Fields& field, std::vector<Literal>& items) {
  std::vector<std::int64_t> values;
  field.append_integers(values);
  for (const std::int64_t value : values) items.push_back(Literal::of_integer(value));
}

// A writer may leave out a value that is zero or empty.
Literal omitted_value(std::int64_t kind) {
  if (kind == one_float) return Literal::of_float32(0);
  if (kind == one_int) return Literal::of_integer(0);
  return kind == one_string ? Literal::of_string("") : Literal();
}

std::optional<StoredTensor> as_tensor(const Literal& value, std::int64_t kind, Extent message) {
  const std::int64_t single = kind >= floats ? kind - floats + one_float : kind;
  if (kind > strings || single < one_float || single > one_string) return std::nullopt;
  return StoredTensor{
      .element_type = single == one_float ? float_type
                      : single == one_int ? int64_type
                                          : string_type,
      .shape = value.kind == Kind::list ? Shape{std::ssize(value.items)} : Shape{},
      .place = {
          .offset = message.offset, .length = message.length, .encoding = std::to_underlying(Encoding::attribute)}};
}

}  // namespace

StoredAttribute read_attribute(const AttributeContext& context, Extent message) {
  FileWindow& window = context.window;
  StoredAttribute stored;
  std::vector<Literal> items;
  std::string reference;
  std::int64_t kind = 0;
  bool has_list_field = false;
  for (Fields field(window, message); field.next();) {
    has_list_field |= is_list_field(field.number());
    switch (field.number()) {
      case 1: stored.attribute.name = field.text(); break;
      case 20: kind = field.integer(); break;
      case 21: reference = field.text(); break;
      case 2:
      case 7: append_floats(field, items); break;
      case 3:
      case 8: append_integers(field, items); break;
      case 4:
      case 9: items.push_back(Literal::of_string(field.text())); break;
      case 5:
      case 10:
      case 22:
      case 23:
        stored.tensor =
            (field.number() < 22 ? locate_tensor : locate_sparse_tensor)(window, field.extent(), context.files);
        items.push_back(describe(context.document, *stored.tensor));
        break;
      case 6:
      case 11: items.push_back(context.read_graph(field.extent())); break;
      case 14:
      case 15: items.push_back(Literal::of_string(read_type(window, field.extent()).text())); break;
      default: break;
    }
  }
  Literal& value = stored.attribute.value;
  if (!reference.empty()) {
    // It has no value of its own to be checked.
    return {{stored.attribute.name, Literal::of_symbol("@" + reference), true}};
  }
  // The first versions of the format state no kind.
  if (kind == 0 ? has_list_field : is_list_kind(kind)) {
    value = Literal::of_list(std::move(items));
  } else {
    value = items.empty() ? omitted_value(kind) : std::move(items.back());
    if (items.empty()) return stored;
  }
  if (!stored.tensor) stored.tensor = as_tensor(value, kind, message);
  return stored;
}

void complete_attributes(Attributes& attributes, const OperatorDefinition& definition, int version) {
  for (const AttributeDefinition& defined : definition.attributes) {
    if (!defined.versions.contains(version)) continue;
    const auto found = std::ranges::find(attributes, defined.name, &Attribute::name);
    if (found == attributes.end()) {
      if (defined.default_value) attributes.push_back({defined.name, *defined.default_value, true});
    } else if (defined.type.element == ElementKind::symbol && found->value.kind == Kind::integer) {
      found->value = element_type_literal(found->value.integer);
    }
  }
}

std::optional<std::string_view> referenced_name(const Attribute& attribute) {
  const Literal& value = attribute.value;
  if (value.kind != Kind::symbol || !value.text.starts_with('@')) return std::nullopt;
  return std::string_view(value.text).substr(1);
}

Tensor tensor_of(const Literal& attribute) {
  const Literal* values = find_attribute(attribute.fields, "values");
  const DType dtype = values != nullptr ? *dtype_named(attribute.fields[0].value.text) : DType::unknown;
  if (element_size(dtype) == 0) {
    fail_unsupported("this attribute must be a tensor of at most ", most_listed_values, " numbers");
  }
  Shape shape;
  for (const Literal& size : attribute.fields[1].value.items) shape.push_back(size.integer);
  Tensor tensor(dtype, std::move(shape));
  for (std::size_t i = 0; i < tensor.size(); ++i) {
    if (is_real(dtype)) {
      tensor.set_real(i, values->items[i].real);
    } else {
      tensor.set_integer(i, values->items[i].integer);
    }
  }
  return tensor;
}

}  // namespace tl::onnx
