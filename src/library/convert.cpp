#include "library/convert.h"

#include <algorithm>
#include <utility>

#include "core/graph_order.h"
#include "core/literal_json.h"

namespace tl {
namespace {

std::vector<tensorloupe::Value> public_values(const Model& model, std::span<const ValueId> ids) {
  std::vector<tensorloupe::Value> values;
  for (const ValueId id : ids) {
    if (!id) continue;
    const Value& value = model[id];
    values.push_back({.name = std::string(model[value.id]),
                      .dtype = std::string(name_of(value.dtype)),
                      .shape = model.type_of(id).shape,
                      .is_constant = value.is_constant});
  }
  return values;
}

std::vector<std::string> operand_names(const Model& model, Range<Port> ports) {
  std::vector<std::string> names;
  for (const Port& port : model[ports]) names.emplace_back(port.value ? model[model[port.value].id] : "");
  return names;
}

tensorloupe::Node public_node(const Model& model, const Node& node) {
  tensorloupe::Node result{.id = std::string(model[node.id]),
                           .name = std::string(model[node.name]),
                           .type = std::string(model[node.type]),
                           .inputs = operand_names(model, node.inputs),
                           .outputs = operand_names(model, node.outputs)};
  for (const Attribute& attribute : model[node.attributes])
    result.attributes.emplace(attribute.name, json_text(attribute.value));
  return result;
}

}  // namespace

std::vector<tensorloupe::Graph> public_graphs(const Model& model) {
  std::vector<tensorloupe::Graph> graphs;
  for (const Graph& graph : model.graphs()) {
    graphs.push_back({.name = std::string(model[graph.name]),
                      .inputs = public_values(model, model[graph.inputs]),
                      .outputs = public_values(model, model[graph.outputs]),
                      .values = public_values(model, values_of(model, graph))});
    for (const NodeId node : model[graph.nodes]) graphs.back().nodes.push_back(public_node(model, model[node]));
  }
  return graphs;
}

std::vector<tensorloupe::Diagnostic> public_diagnostics(const Model& model) {
  std::vector<tensorloupe::Diagnostic> diagnostics;
  for (const Diagnostic& item : model.diagnostics()) {
    diagnostics.push_back({.severity = std::string(name_of(item.severity)),
                           .node = std::string(item.node ? model[model[item.node].id] : ""),
                           .message = std::string(model[item.message])});
  }
  return diagnostics;
}

tensorloupe::ErrorKind public_kind(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::invalid: return tensorloupe::ErrorKind::invalid;
    case ErrorKind::unsupported: return tensorloupe::ErrorKind::unsupported;
    case ErrorKind::over_limit: return tensorloupe::ErrorKind::over_limit;
    case ErrorKind::unpredictable: return tensorloupe::ErrorKind::unpredictable;
    case ErrorKind::usage: return tensorloupe::ErrorKind::usage;
  }
  std::unreachable();
}

tensorloupe::Tensor public_tensor(const Tensor& tensor) {
  return {.dtype = std::string(name_of(tensor.dtype())),
          .shape = tensor.shape(),
          .bytes = {tensor.bytes().begin(), tensor.bytes().end()},
          .strings = {tensor.strings().begin(), tensor.strings().end()}};
}

NamedTensor own_tensor(const tensorloupe::NamedTensor& input) {
  const auto& [name, tensor] = input;
  const DType dtype = dtype_named(tensor.dtype).value_or(DType::unknown);
  if (dtype == DType::unknown || dtype != widened(dtype))
    fail_usage("input ", name, ": an array cannot have the type \"", tensor.dtype, '"');
  try {
    return {name, dtype == DType::string ? Tensor::of_strings(tensor.shape, tensor.strings)
                                         : Tensor(dtype, tensor.shape, tensor.bytes)};
  } catch (const Error& error) {
    fail_usage("input ", name, ": ", error.cause());
  }
}

}  // namespace tl
