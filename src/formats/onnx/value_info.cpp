#include "formats/onnx/value_info.h"

#include <algorithm>

#include "core/error.h"
#include "core/limits.h"
#include "formats/onnx/element_types.h"

namespace tl::onnx {
namespace {

void read_shape(FileWindow& window, Extent message, ValueType& type) {
  Shape& shape = type.tensor.shape.emplace();
  for (Fields dim(window, message); dim.next();) {
    if (dim.number() != 1) continue;
    Literal size;
    for (Fields field(window, dim.extent()); field.next();) {
      if (field.number() == 1 && field.integer() >= 0) size = Literal::of_integer(field.integer());
      if (field.number() == 2 && field.extent().length > 0) size = Literal::of_string(field.text());
    }
    shape.push_back(size.kind == Literal::Kind::integer ? size.integer : unknown_dim);
    type.dims.push_back(std::move(size));
  }
  if (!std::ranges::contains(type.dims, Literal::Kind::string, &Literal::kind)) type.dims.clear();
}

ValueType read_tensor_type(FileWindow& window, Extent message) {
  ValueType type;
  for (Fields field(window, message); field.next();) {
    if (field.number() == 2) read_shape(window, field.extent(), type);
    if (field.number() != 1 || field.integer() == 0) continue;
    type.tensor.dtype = element_type(field.integer());
    if (type.tensor.dtype == DType::unknown) type.name = concat("type ", field.integer());
  }
  return type;
}

// A map has the type of its keys and then that of its values; a sequence or an optional has one type.
ValueType read_container(FileWindow& window, Extent message, std::string_view kind, std::uint32_t depth) {
  std::vector<std::string> parts;
  for (Fields field(window, message); field.next();) {
    parts.push_back(field.has_length() ? read_type(window, field.extent(), depth + 1).text()
                                       : std::string(name_of(element_type(field.integer()))));
  }
  return {.name = concat(kind, '<', join(parts, ", "), '>')};
}

}  // namespace

ValueType read_type(FileWindow& window, Extent message, std::uint32_t depth) {
  if (depth > limits::nesting) fail_over_limit("types are nested more than ", limits::nesting, " deep");
  for (Fields field(window, message); field.next();) {
    switch (field.number()) {
      case 1:
      case 8: return read_tensor_type(window, field.extent());
      case 4: return read_container(window, field.extent(), "sequence", depth);
      case 5: return read_container(window, field.extent(), "map", depth);
      case 9: return read_container(window, field.extent(), "optional", depth);
      case 7: return {.name = concat("opaque<", text_field(window, field.extent(), 2), '>')};
      default: break;
    }
  }
  return {};
}

ValueInfo read_value_info(FileWindow& window, Extent message) {
  ValueInfo info;
  for (Fields field(window, message); field.next();) {
    switch (field.number()) {
      case 1: info.name = field.text(); break;
      case 2: info.type = read_type(window, field.extent()); break;
      case 3: add_description(info.notes, field.text()); break;
      case 4: add_entry(info.notes, window, field.extent()); break;
      default: break;
    }
  }
  return info;
}

void add_entry(Attributes& notes, FileWindow& window, Extent message) {
  notes.push_back({text_field(window, message, 1), Literal::of_string(text_field(window, message, 2))});
}

void add_description(Attributes& notes, const std::string& text) {
  if (!trim(text).empty()) notes.push_back({"description", Literal::of_string(trim(text))});
}

}  // namespace tl::onnx
