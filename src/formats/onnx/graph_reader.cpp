#include "formats/onnx/graph_reader.h"

#include <utility>

#include "core/error.h"
#include "core/limits.h"
#include "formats/fault.h"
#include "formats/node_limit.h"
#include "formats/onnx/element_types.h"

namespace tl::onnx {
namespace {

std::string function_key(std::string_view domain, std::string_view name, std::string_view overload) {
  return concat(domain, domain.empty() ? "" : ".", name, overload.empty() ? "" : ":", overload);
}

void list_node(std::vector<Extent>& nodes, const Fields& field) {
  nodes.push_back(field.extent());
  require_node_count(nodes.size());
}

}  // namespace

GraphReader::GraphReader(Document& document, FileWindow& window, ExternalFiles& files, OperatorSets sets)
    : document_(document),
      model_(document.model),
      window_(window),
      files_(files),
      model_sets_(sets),
      sets_(std::move(sets)) {}

GraphId GraphReader::declare_function(Extent message) {
  const std::string key = function_key(domain_named(text_field(window_, message, 10)), text_field(window_, message, 1),
                                       text_field(window_, message, 13));
  const GraphId id = model_.add(Graph{.name = model_.add_text(key)});
  if (!functions_.emplace(key, id).second) model_.report(Severity::error, {}, concat("two functions are named ", key));
  return id;
}

void GraphReader::read_graph(GraphId id, Extent message) {
  if (scopes_.size() > limits::nesting) fail_over_limit("subgraphs are nested more than ", limits::nesting, " deep");
  scopes_.emplace_back();
  struct Leave {
    std::vector<Scope>& scopes;
    ~Leave() { scopes.pop_back(); }
  } const leave{scopes_};

  Graph graph;
  Attributes notes;
  std::vector<Extent> nodes;
  std::vector<Extent> value_infos;
  std::vector<ValueInfo> stated_inputs;
  std::vector<ValueInfo> stated_outputs;
  for (Fields field(window_, message); field.next();) {
    switch (field.number()) {
      case 1: list_node(nodes, field); break;
      case 2: graph.name = model_.add_text(field.text()); break;
      case 5:
      case 15: add_initializer(field.extent(), field.number() == 15); break;
      case 10: add_description(notes, field.text()); break;
      case 11: stated_inputs.push_back(read_value_info(window_, field.extent())); break;
      case 12: stated_outputs.push_back(read_value_info(window_, field.extent())); break;
      case 13: value_infos.push_back(field.extent()); break;
      case 16: add_entry(notes, window_, field.extent()); break;
      default: break;
    }
  }
  std::vector<ValueId> inputs;
  // Until IR 4 every initialiser had to be listed as an input too.
  for (const ValueInfo& info : stated_inputs) {
    const ValueId input = declare(info.name);
    if (!model_[input].is_constant) inputs.push_back(input);
  }
  graph.nodes = add_nodes(nodes, value_infos);
  std::vector<ValueId> outputs;
  for (const ValueInfo& info : stated_outputs) {
    const bool is_own = scopes_.back().values.contains(info.name);
    outputs.push_back(look_up(info.name));
    if (is_own) describe(outputs.back(), info);
  }
  for (const ValueInfo& info : stated_inputs) describe(declare(info.name), info);
  graph.inputs = model_.add_range(inputs);
  graph.outputs = model_.add_range(outputs);
  graph.annotations = model_.add_attributes(notes);
  model_[id] = graph;
}

void GraphReader::read_function(GraphId id, Extent message) {
  scopes_ = std::vector<Scope>(1);
  sets_.clear();
  Attributes notes;
  Attributes parameters;
  std::vector<Extent> nodes;
  std::vector<Extent> value_infos;
  std::vector<ValueId> inputs;
  std::vector<ValueId> outputs;
  std::vector<GraphId> default_graphs;
  for (Fields field(window_, message); field.next();) {
    switch (field.number()) {
      case 4: inputs.push_back(declare(field.text())); break;
      case 5: outputs.push_back(declare(field.text())); break;
      case 6: parameters.push_back({field.text()}); break;
      case 7: list_node(nodes, field); break;
      case 8: add_description(notes, field.text()); break;
      case 9: read_operator_set(window_, field.extent(), sets_); break;
      case 11: parameters.push_back(read_attribute(attribute_context(default_graphs), field.extent()).attribute); break;
      case 12: value_infos.push_back(field.extent()); break;
      case 14: add_entry(notes, window_, field.extent()); break;
      default: break;
    }
  }
  // Each call looks at every one.
  constexpr std::size_t most_parameters = 256;
  if (parameters.size() > most_parameters) fail_over_limit("a function has more than ", most_parameters, " attributes");
  if (!parameters.empty()) {
    notes.insert(notes.begin(), {std::string(parameters_annotation), Literal::of_map(std::move(parameters))});
  }
  const Graph graph{.name = model_[id].name,
                    .nodes = add_nodes(nodes, value_infos),
                    .inputs = model_.add_range(inputs),
                    .outputs = model_.add_range(outputs),
                    .annotations = model_.add_attributes(notes)};
  model_[id] = graph;
}

ValueId GraphReader::declare(const std::string& name) {
  ValueId& value = scopes_.back().values[name];
  if (!value) value = model_.add(Value{.name = model_.add_text(name)});
  return value;
}

// A name that no scope has gives a value that nothing produces, which the checks report.
ValueId GraphReader::look_up(const std::string& name) {
  for (std::size_t depth = scopes_.size(); depth-- > 0;) {
    const auto found = scopes_[depth].values.find(name);
    if (found == scopes_[depth].values.end()) continue;
    const ValueId value = found->second;
    for (; depth + 1 < scopes_.size(); ++depth) {
      Scope& scope = scopes_[depth];
      if (scope.is_captured.insert(value.index).second) scope.captured.push_back(value);
    }
    return value;
  }
  return declare(name);
}

void GraphReader::describe(ValueId id, const ValueInfo& info) {
  if (model_[id].is_constant) return;
  Value value = model_[id];
  if (info.type.tensor.dtype != DType::unknown) value.dtype = info.type.tensor.dtype;
  if (!info.type.name.empty()) value.type_name = model_.add_text(info.type.name);
  if (info.type.tensor.shape) model_.set_shape(value, *info.type.tensor.shape);
  Attributes notes = info.notes;
  if (!info.type.dims.empty()) notes.insert(notes.begin(), {"dimensions", Literal::of_list(info.type.dims)});
  if (!notes.empty()) value.annotations = model_.add_attributes(notes);
  model_[id] = value;
}

void GraphReader::make_constant(ValueId id, const StoredTensor& tensor) {
  Value value{.name = model_[id].name,
              .dtype = element_type(tensor.element_type),
              .is_constant = true,
              .constant = tensor.place};
  if (value.dtype == DType::unknown) value.type_name = model_.add_text(concat("type ", tensor.element_type));
  if (tensor.place.encoding == std::to_underlying(Encoding::sparse)) {
    value.annotations = model_.add_attributes({{"storage", Literal::of_string("sparse")}});
  }
  model_.set_shape(value, tensor.shape);
  model_[id] = value;
}

void GraphReader::add_initializer(Extent message, bool is_sparse) {
  const std::string fault = fault_of([&] {
    const StoredTensor tensor = (is_sparse ? locate_sparse_tensor : locate_tensor)(window_, message, files_);
    make_constant(declare(tensor.name), tensor);
  });
  if (!fault.empty()) model_.report(Severity::error, {}, fault);
}

GraphReader::NodeMessage GraphReader::parse_node(Extent message) {
  NodeMessage node;
  node.fault = fault_of([&] {
    for (Fields field(window_, message); field.next();) {
      switch (field.number()) {
        case 1: node.inputs.push_back(field.text()); break;
        case 2: node.outputs.push_back(field.text()); break;
        case 3: node.name = field.text(); break;
        case 4: node.type = field.text(); break;
        case 5: node.attributes.push_back(field.extent()); break;
        case 6: add_description(node.notes, field.text()); break;
        case 7: node.domain = domain_named(field.text()); break;
        case 8: node.overload = field.text(); break;
        case 9: add_entry(node.notes, window_, field.extent()); break;
        default: break;
      }
    }
  });
  return node;
}

// Every output is declared first, since some writers do not sort their nodes.
Range<NodeId> GraphReader::add_nodes(const std::vector<Extent>& messages, const std::vector<Extent>& value_infos) {
  for (const Extent message : messages) {
    for (const std::string& name : parse_node(message).outputs) {
      if (!name.empty()) declare(name);
    }
  }
  for (const Extent message : value_infos) {
    const ValueInfo info = read_value_info(window_, message);
    if (scopes_.back().values.contains(info.name)) describe(declare(info.name), info);
  }
  std::vector<NodeId> nodes;
  nodes.reserve(messages.size());
  for (const Extent message : messages) nodes.push_back(add_node(parse_node(message)));
  return model_.add_range(nodes);
}

NodeId GraphReader::add_node(NodeMessage message) {
  Attributes attributes;
  std::vector<GraphId> subgraphs;
  std::optional<StoredTensor> tensor;
  for (const Extent extent : message.attributes) {
    const std::string fault = fault_of([&] {
      StoredAttribute stored = read_attribute(attribute_context(subgraphs), extent);
      attributes.push_back(std::move(stored.attribute));
      tensor = std::move(stored.tensor);
    });
    if (fault.empty()) continue;
    message.fault = fault;
    // No lowering reads this one, so the node does not run on a default in place of what was lost.
    attributes.push_back({"(unreadable)", Literal::of_string(fault)});
  }

  std::string version = version_label(sets_, message.domain);
  if (version.empty()) version = version_label(model_sets_, message.domain);
  const int version_index = document_.catalog.version_index(version);
  const OperatorDefinition* definition = document_.catalog.find(message.type, version_index);
  const std::string key = function_key(message.domain, message.type, message.overload);
  if (definition != nullptr && !is_in_domain(*definition, message.domain)) {
    // Its namesake's definition does not apply.
    message.type = concat(message.domain.empty() ? "ai.onnx" : message.domain, '.', message.type);
    definition = nullptr;
  }
  if (definition != nullptr) {
    complete_attributes(attributes, *definition, version_index);
  } else if (const auto function = functions_.find(key); function != functions_.end()) {
    subgraphs.push_back(function->second);
    message.notes.insert(message.notes.begin(),
                         {std::string(function_annotation), Literal::of_graph(function->second.index, key)});
  }
  if (version.empty() && !message.domain.empty())
    message.notes.push_back({"domain", Literal::of_string(message.domain)});

  std::vector<Port> inputs;
  std::vector<Port> outputs;
  for (const std::string& name : message.inputs) inputs.push_back({.value = name.empty() ? ValueId{} : look_up(name)});
  for (const std::string& name : message.outputs)
    outputs.push_back({.value = name.empty() ? ValueId{} : declare(name)});
  for (const ValueId value : std::exchange(scopes_.back().captured, {})) {
    scopes_.back().is_captured.erase(value.index);
    if (!model_[value].is_constant) inputs.push_back({shared_text(std::string(captured_port)), value});
  }
  const bool is_constant = definition != nullptr && definition->name == "Constant" && tensor &&
                           attributes.size() == 1 && outputs.size() == 1 && outputs[0].value;
  if (is_constant) make_constant(outputs[0].value, *tensor);
  const NodeId id = model_.add(Node{.name = model_.add_text(message.name),
                                    .type = shared_text(message.type),
                                    .version = shared_text(version),
                                    .role = is_constant ? NodeRole::constant : NodeRole::operation,
                                    .inputs = model_.add_range(inputs),
                                    .outputs = model_.add_range(outputs),
                                    .attributes = model_.add_attributes(attributes),
                                    .annotations = model_.add_attributes(message.notes),
                                    .subgraphs = model_.add_range(subgraphs)});
  if (!message.fault.empty()) model_.report(Severity::error, id, message.fault);
  return id;
}

AttributeContext GraphReader::attribute_context(std::vector<GraphId>& subgraphs) {
  return {document_, window_, files_, [this, &subgraphs](Extent message) {
            const GraphId id = declare_graph();
            read_graph(id, message);
            subgraphs.push_back(id);
            return Literal::of_graph(id.index, model_[model_[id].name]);
          }};
}

Text GraphReader::shared_text(const std::string& text) {
  Text& shared = texts_[text];
  if (shared.empty()) shared = model_.add_text(text);
  return shared;
}

}  // namespace tl::onnx
