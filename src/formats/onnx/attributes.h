// AttributeProto, and the forms that its tensors and references take in a Model.
#pragma once

#include <functional>
#include <optional>

#include "formats/onnx/tensors.h"

namespace tl::onnx {

struct AttributeContext {
  const Document& document;
  FileWindow& window;
  ExternalFiles& files;
  std::function<Literal(Extent)> read_graph;
};

struct StoredAttribute {
  Attribute attribute;
  // What a Constant with this attribute gives.
  std::optional<StoredTensor> tensor;
};

StoredAttribute read_attribute(const AttributeContext& context, Extent message);

// Shows element types by name, and adds the defaults of that version.
void complete_attributes(Attributes& attributes, const OperatorDefinition& definition, int version);

// In a function's body, "@alpha" stands for the attribute alpha of the call. Gives that name, or nothing.
std::optional<std::string_view> referenced_name(const Attribute& attribute);

// A tensor is a map of its type, its shape and, if they are few, its values. Throws `unsupported` without them.
Tensor tensor_of(const Literal& attribute);

}  // namespace tl::onnx
