#include "formats/format.h"

#include <unordered_map>

#include "core/error.h"
#include "core/packing.h"

namespace tl {
namespace {

// Models have many nodes and few operand names, so each name is stored once.
using OperandNames = std::unordered_map<const OperandDefinition*, Text>;

void name_ports(Model& model, Range<Port> ports, std::span<const OperandDefinition> operands, OperandNames& names) {
  for (std::uint32_t position = 0; position < ports.count; ++position) {
    Port& port = model[Id<Port>{ports.first + position}];
    const OperandDefinition* operand = operand_at(operands, position, ports.count);
    if (operand == nullptr || !port.name.empty()) continue;
    Text& name = names[operand];
    if (name.empty()) name = model.add_text(operand->name);
    port.name = name;
  }
}

void apply_catalog(Document& document) {
  Model& model = document.model;
  model.header.catalog = model.add_text(document.catalog.family().name);
  OperandNames names;
  for (std::uint32_t index = 0; index < model.nodes().size(); ++index) {
    Node& node = model[NodeId{index}];
    const OperatorDefinition* definition = document.definition_of(node);
    if (definition == nullptr) continue;
    node.category = definition->category;
    name_ports(model, node.inputs, definition->inputs, names);
    name_ports(model, node.outputs, definition->outputs, names);
  }
}

}  // namespace

Tensor Format::read_constant(const Document& document, ValueId value) const {
  const Model& model = document.model;
  const Value& record = model[value];
  if (record.dtype == DType::unknown) fail_unsupported("the element type ", model[record.type_name], " is not known");
  const Shape shape = model.type_of(value).shape.value_or(Shape{});
  return unpack(record.dtype, shape, document.read(record.constant));
}

void Format::lower(const Document& document, Lowering& /*lowering*/) const {
  fail_unsupported("this is ", document.model[document.model.header.title], ", which holds no graph to run");
}

Document decode_document(const Format& format, const Source& file, const FindFile& find_file) {
  Document document{.format = &format};
  try {
    format.decode(file, find_file ? find_file : [](std::string_view) { return Source(); }, document);
    document.model.header.format = document.model.add_text(format.name());
    apply_catalog(document);
    document.model.finish();
  } catch (Error& error) {
    error.name_file(file->name());
    throw;
  }
  return document;
}

}  // namespace tl
