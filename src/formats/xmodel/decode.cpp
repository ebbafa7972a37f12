#include "formats/xmodel/decode.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/error.h"
#include "formats/xmodel/definitions.h"
#include "formats/xmodel/layouts.h"
#include "formats/xmodel/messages.h"
#include "formats/xmodel/nndct.h"
#include "formats/xmodel/tensors.h"

namespace tl::xmodel {
namespace {

constexpr std::string_view compiled_stage = "compiled";

NodeRole role_of(std::string_view type) {
  if (type == "data" || type == "data-fix") return NodeRole::input;
  return type == "const" || type == "const-fix" ? NodeRole::constant : NodeRole::operation;
}

std::string_view device_of(const SubgraphMessage& subgraph) {
  const Literal* device = find_attribute(subgraph.attributes, "device");
  return device != nullptr ? std::string_view(device->text) : "";
}

// The compiler for recurrent networks names no device, but leaves its instructions.
bool holds_device_code(const SubgraphMessage& subgraph) {
  return device_of(subgraph) == "DPU" || find_attribute(subgraph.attributes, "mc_code") != nullptr ||
         find_attribute(subgraph.attributes, "loop_bin_instr") != nullptr ||
         std::ranges::any_of(subgraph.children, holds_device_code);
}

// The defined ones in their definition's order, with defaults for those left out, and then the others.
Attributes completed(Attributes stored, const OperatorDefinition* definition) {
  if (definition == nullptr) return stored;
  Attributes attributes;
  for (const AttributeDefinition& defined : definition->attributes) {
    const auto found = std::ranges::find(stored, defined.name, &Attribute::name);
    if (found != stored.end()) {
      attributes.push_back(std::move(*found));
      stored.erase(found);
    } else if (defined.default_value) {
      attributes.push_back({defined.name, *defined.default_value, true});
    }
  }
  attributes.insert(attributes.end(), stored.begin(), stored.end());
  return attributes;
}

class Decoder {
 public:
  Decoder(std::string_view bytes, Document& document)
      : bytes_(bytes), document_(document), model_(document.model), graph_(parse_graph(bytes)) {}

  void run() {
    document_.catalog = catalog_with(graph_.definitions);
    for (const std::string_view encoded : graph_.operators) add_node(encoded);
    for (const NodeId node : nodes_) connect(node);
    for (const SubgraphMessage& child : graph_.root.children) add_group(child, {});
    model_.add(Graph{.name = model_.add_text(graph_.name),
                     .nodes = model_.add_range(nodes_),
                     .inputs = model_.add_range(inputs_),
                     .outputs = model_.add_range(outputs()),
                     .annotations = model_.add_attributes(graph_.root.attributes)});
    list_definitions(graph_.definitions, model_);
    describe_file();
  }

 private:
  // Operator i is node i and makes value i.
  void add_node(std::string_view encoded) {
    const NodeId id{static_cast<std::uint32_t>(nodes_.size())};
    OperatorMessage op;
    try {
      op = parse_operator(encoded);
    } catch (const Error& error) {
      model_.report(Severity::error, id, error.cause());
    }
    const NodeRole role = role_of(op.type);
    Value value = output_of(op, model_);
    if (role == NodeRole::constant) place_constant(op, value);
    const ValueId output = model_.add(value);
    if (role == NodeRole::input) inputs_.push_back(output);
    if (!value_named_.emplace(op.name, output).second) {
      model_.report(Severity::error, id, concat("another operator is also named ", op.name));
    }
    const OperatorDefinition* definition = document_.catalog.find(op.type, 0);
    nodes_.push_back(model_.add(Node{.name = model_.add_text(op.name),
                                     .type = shared_text(op.type),
                                     .role = role,
                                     .outputs = model_.add_range<Port>({{shared_text("output"), output}}),
                                     .attributes = model_.add_attributes(completed(op.attributes, definition))}));
    arguments_.push_back(std::move(op.arguments));
  }

  void place_constant(const OperatorMessage& op, Value& value) const {
    value.is_constant = true;
    if (!op.data.empty()) {
      value.constant = {.offset = static_cast<std::uint64_t>(op.data.data() - bytes_.data()), .length = op.data.size()};
    } else if (is_compiled_ && op.type == "const-fix") {
      value.constant.encoding = compiled_away;
    }
  }

  // Operands are known by name alone, so they are put into the order of their definition.
  void connect(NodeId node) {
    std::vector<Argument> arguments = std::move(arguments_[node.index]);
    std::vector<Port> ports;
    const auto add_ports = [&](Argument& argument) {
      for (const std::string_view producer : std::exchange(argument.producers, {})) {
        ports.push_back({shared_text(argument.name), value_made_by(producer)});
      }
    };
    if (const OperatorDefinition* definition = document_.definition_of(model_[node])) {
      for (const OperandDefinition& operand : definition->inputs) {
        const std::size_t count = ports.size();
        for (Argument& argument : arguments) {
          if (argument.name == operand.name) add_ports(argument);
        }
        if (ports.size() == count && !operand.is_optional) ports.push_back({shared_text(operand.name), {}});
      }
    }
    for (Argument& argument : arguments) add_ports(argument);
    model_[node].inputs = model_.add_range(ports);
  }

  // A name that no operator has gives a value that nothing produces, which the checks report.
  ValueId value_made_by(std::string_view name) {
    ValueId& value = value_named_[name];
    if (!value) value = model_.add(Value{.name = model_.add_text(name)});
    return value;
  }

  NodeId node_named(std::string_view name) const {
    const auto found = value_named_.find(name);
    return found != value_named_.end() && found->second.index < nodes_.size() ? NodeId{found->second.index} : NodeId{};
  }

  void add_group(const SubgraphMessage& subgraph, GroupId parent) {
    const std::string_view device = device_of(subgraph);
    const GroupId group =
        model_.add(Group{.name = model_.add_text(subgraph.name),
                         .device = device.empty() && parent ? model_[parent].device : shared_text(device),
                         .parent = parent,
                         .annotations = model_.add_attributes(subgraph.attributes)});
    for (const std::string_view name : subgraph.operators) {
      if (const NodeId node = node_named(name)) {
        model_[node].group = group;
      } else {
        model_.report(Severity::warning, {},
                      concat("the subgraph ", subgraph.name, " lists ", name, ", which is no operator"));
      }
    }
    for (const SubgraphMessage& child : subgraph.children) add_group(child, group);
  }

  // The compiler replaces operators and leaves `return_ops` as it was, so only a list that still holds is believed.
  std::vector<ValueId> outputs() const {
    std::vector<ValueId> values;
    const Literal* returned = find_attribute(graph_.attributes, "return_ops");
    if (returned != nullptr && !is_compiled_) {
      for (const Literal& name : returned->items) values.push_back({node_named(name.text).index});
      if (!values.empty() && !std::ranges::contains(values, ValueId{})) return values;
      values.clear();
    }
    std::vector<bool> is_read(model_.values().size());
    for (const Node& node : model_.nodes()) {
      for (const Port& port : model_[node.inputs]) {
        if (port.value) is_read[port.value.index] = true;
      }
    }
    for (const NodeId node : nodes_) {
      if (!is_read[node.index] && model_[node].role == NodeRole::operation) values.push_back({node.index});
    }
    return values;
  }

  void describe_file() {
    Attributes metadata{{"stage", Literal::of_string(is_compiled_ ? compiled_stage : "not compiled")}};
    metadata.insert(metadata.end(), graph_.attributes.begin(), graph_.attributes.end());
    model_.header = {.title = model_.add_text("Vitis AI xmodel"),
                     .version = model_.add_text("2"),
                     .name = model_.add_text(graph_.name),
                     .metadata = model_.add_attributes(metadata)};
  }

  Text shared_text(std::string_view text) {
    const auto [entry, is_new] = texts_.try_emplace(text);
    if (is_new) entry->second = model_.add_text(text);
    return entry->second;
  }

  std::string_view bytes_;
  Document& document_;
  Model& model_;
  const GraphMessage graph_;
  const bool is_compiled_ = holds_device_code(graph_.root);
  std::vector<NodeId> nodes_;
  std::vector<std::vector<Argument>> arguments_;
  std::vector<ValueId> inputs_;
  std::unordered_map<std::string_view, ValueId> value_named_;
  std::unordered_map<std::string_view, Text> texts_;
};

}  // namespace

void decode(const Source& file, Document& document) {
  document.add_source(file->name(), file);
  const Bytes bytes = file->read_all();
  Decoder(as_text(bytes), document).run();
  mark_layouts(document);
  annotate_nndct(document);
}

bool is_compiled(const Model& model) { return model[model.header.metadata].front().value.text == compiled_stage; }

}  // namespace tl::xmodel
