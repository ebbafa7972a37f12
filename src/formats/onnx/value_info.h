// ValueInfoProto and TypeProto.
#pragma once

#include <string>

#include "core/attribute.h"
#include "formats/onnx/fields.h"

namespace tl::onnx {

struct ValueType {
  TensorType tensor;
  std::string name;           // For what is no tensor of a known type: "sequence<float32 2×3>".
  std::vector<Literal> dims;  // Sizes and the names of symbolic ones; empty if none has a name.

  std::string text() const { return name.empty() ? type_text(tensor) : name; }
};

struct ValueInfo {
  std::string name;
  ValueType type;
  Attributes notes;
};

ValueType read_type(FileWindow& window, Extent message, std::uint32_t depth = 0);
ValueInfo read_value_info(FileWindow& window, Extent message);

// A StringStringEntryProto, and a doc_string.
void add_entry(Attributes& notes, FileWindow& window, Extent message);
void add_description(Attributes& notes, const std::string& text);

}  // namespace tl::onnx
