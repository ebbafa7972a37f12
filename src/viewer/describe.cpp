#include "viewer/describe.h"

#include <algorithm>
#include <utility>

#include "core/text.h"

namespace tl {
namespace {

constexpr std::size_t most_notices = 20;

template <class T>
std::string numbers_text(std::span<const T> numbers) {
  std::vector<std::string> parts;
  for (const T number : numbers) {
    // Most files store scales as floats, whose digits as doubles are noise.
    const bool is_float = std::floating_point<T> && static_cast<T>(static_cast<float>(number)) == number;
    parts.push_back(is_float ? number_text(static_cast<float>(number)) : concat(number));
  }
  return join(parts, ", ");
}

std::string quantization_text(const Model& model, const Quantization& quantization) {
  if (quantization.scales.count > 1) {
    return concat(counted(quantization.scales.count, "scale"), " along axis ", quantization.axis);
  }
  return concat("scale ", numbers_text(model[quantization.scales]), ", zero point ",
                numbers_text(model[quantization.zero_points]));
}

std::string typed_text(const Model& model, ValueId id) {
  const Value& value = model[id];
  std::string text = type_text(model.type_of(id));
  if (!value.type_name.empty()) text += concat(" (", printable(model[value.type_name]), ")");
  return text;
}

// A value's row under the name of its operand, or under its own if `operand` is empty.
DetailRow value_row(const Model& model, std::string_view operand, ValueId id) {
  if (!id) return {{.name = printable(operand), .value = "left out", .is_dimmed = true}};
  const Value& value = model[id];
  const std::string value_name = printable(model[value.id]);
  std::vector<std::string> notes;
  if (!operand.empty()) notes.push_back(value_name);
  if (!value.layout.empty()) notes.push_back(concat("layout ", printable(model[value.layout])));
  if (!value.quantization.scales.empty()) notes.push_back(quantization_text(model, value.quantization));
  return {.property = {.name = operand.empty() ? value_name : printable(operand),
                       .value = typed_text(model, id),
                       .note = join(notes, "\n"),
                       .action = value.is_constant ? ui::Icon::grid : ui::Icon::chevron_right},
          .value = id};
}

DetailRow node_row(const Model& model, NodeId id) {
  return {.property = {.name = printable(model[model[id].type]),
                       .value = printable(model[model[id].id]),
                       .action = ui::Icon::chevron_right},
          .node = id};
}

void add_ports(DetailSection& section, const Model& model, Range<Port> ports) {
  for (const Port& port : model[ports]) {
    const std::string name = port.name.empty() ? concat(section.rows.size()) : std::string(model[port.name]);
    section.rows.push_back(value_row(model, name, port.value));
  }
}

void add_attributes(DetailSection& section, const Attributes& attributes, const OperatorDefinition* definition,
                    int version) {
  for (const Attribute& attribute : attributes) {
    DetailRow row{{.name = printable(attribute.name),
                   .value = printable(literal_text(attribute.value)),
                   .is_dimmed = attribute.is_default}};
    std::vector<std::string> lines;
    if (const auto* defined = definition ? definition->find_attribute(attribute.name, version) : nullptr) {
      if (!defined->meaning.empty()) lines.push_back(defined->meaning);
      lines.push_back(rule_text(*defined));
    }
    if (attribute.is_default) lines.emplace_back("The file does not store it: this is the default.");
    row.property.meaning = join(lines, "\n");
    if (attribute.value.kind == Literal::Kind::graph) {
      row.graph = {static_cast<std::uint32_t>(attribute.value.integer)};
      row.property.action = ui::Icon::layers;
    }
    section.rows.push_back(std::move(row));
  }
}

void add_group(Details& details, const Model& model, GroupId id) {
  if (!id) return;
  details.section("Partition").add("name", model[model[id].name]);
  details.section("Partition").add("device", model[model[id].device]);
  details.add_fields("Partition", model[model[id].annotations]);
}

Details describe_node(const Model& model, const Catalog& catalog, NodeId id) {
  const Node& node = model[id];
  const int version = catalog.version_index(model[node.version]);
  const OperatorDefinition* definition = catalog.find(model[node.type], version);
  Details details{.title = printable(model[node.type]),
                  .kind = definition ? std::string(name_of(node.category)) : "not in the catalog",
                  .category = node.category,
                  .summary = definition ? definition->summary : ""};
  if (!node.version.empty()) details.kind += concat(" · ", printable(model[node.version]));
  for (const Diagnostic& diagnostic : model.diagnostics()) {
    if (diagnostic.node != id || details.notices.size() == most_notices) continue;
    details.notices.emplace_back(diagnostic.severity, printable(model[diagnostic.message]));
  }

  details.section("").add("name", model[node.name]);
  if (model[node.id] != model[node.name]) details.section("").add("id", model[node.id]);
  add_attributes(details.section("Attributes"), model[node.attributes], definition, version);
  add_ports(details.section("Inputs"), model, node.inputs);
  add_ports(details.section("Outputs"), model, node.outputs);
  for (const GraphId graph : model[node.subgraphs]) {
    details.section("Subgraphs")
        .rows.push_back({.property = {.name = title_of(model, graph),
                                      .value = counted(model[graph].nodes.count, "node"),
                                      .action = ui::Icon::layers},
                         .graph = graph});
  }
  details.add_fields("Annotations", model[node.annotations]);
  add_group(details, model, partition_of(model, id));
  return details;
}

Details describe_fold(const Model& model, const Scene& scene, const Box& box) {
  Details details{.title = std::string(scene[box.title]),
                  .kind = box.kind == BoxKind::scope ? "folded scope" : "folded partition",
                  .category = box.category};
  details.section("").add("scope", scene[box.scope]);
  for (const BoxRow& row : scene[box.rows]) details.section("").add(scene[row.label], scene[row.detail]);
  for (const EdgeId edge : scene[box.inputs]) {
    details.section("Inputs").rows.push_back(value_row(model, {}, scene[edge].value));
  }
  for (const Edge& edge : scene[box.outputs])
    details.section("Outputs").rows.push_back(value_row(model, {}, edge.value));
  add_group(details, model, box.group);
  return details;
}

Details describe_value(const Model& model, GraphId graph, ValueId id) {
  const Value& value = model[id];
  Details details{.title = printable(model[value.id]), .kind = value.is_constant ? "constant" : "tensor"};
  if (std::ranges::contains(model[model[graph].outputs], id)) details.kind = "output";
  if (std::ranges::contains(model[model[graph].inputs], id)) details.kind = "input";

  DetailSection& facts = details.section("");
  facts.add("type", typed_text(model, id));
  if (value.is_inferred) facts.rows.back().property.note = "inferred: the file leaves it open";
  facts.add("layout", model[value.layout]);
  for (const Text alias : model[value.aliases]) facts.add("also named", model[alias]);
  if (value.is_state) facts.add("state", "kept from one run to the next");
  if (!value.quantization.scales.empty()) {
    DetailSection& quantization = details.section("Quantisation");
    quantization.add("scale", numbers_text(model[value.quantization.scales]));
    quantization.add("zero point", numbers_text(model[value.quantization.zero_points]));
    quantization.add("offset", numbers_text(model[value.quantization.offsets]));
    if (value.quantization.scales.count > 1) quantization.add("axis", concat(value.quantization.axis));
  }
  for (const auto& [title, ports] : {std::pair("Produced by", &Node::outputs), std::pair("Used by", &Node::inputs)}) {
    for (const NodeId node : model[model[graph].nodes]) {
      if (std::ranges::contains(model[model[node].*ports], id, &Port::value)) {
        details.section(title).rows.push_back(node_row(model, node));
      }
    }
  }
  details.add_fields("Annotations", model[value.annotations]);
  return details;
}

Details describe_model(const Workspace& workspace) {
  const Model& model = workspace.model;
  const GraphId id = workspace.view.options().graph;
  const Graph& graph = model[id];
  const bool is_entry = id.index == 0;
  Details details{
      .title = is_entry ? workspace.file_name : title_of(model, id),
      .kind = is_entry ? printable(concat(model[model.header.title], " ", model[model.header.version])) : "subgraph"};
  for (const ModelFile& file : model.files()) {
    if (!file.is_missing) continue;
    details.notices.emplace_back(Severity::note, concat("The weights are in ", printable(model[file.name]),
                                                        ". Drop that file here to see them and to run the model."));
  }
  for (const ValueId value : model[graph.inputs]) details.section("Inputs").rows.push_back(value_row(model, {}, value));
  for (const ValueId value : model[graph.outputs])
    details.section("Outputs").rows.push_back(value_row(model, {}, value));

  DetailSection& facts = details.section(is_entry ? "Model" : "Graph");
  facts.add("name", model[is_entry ? model.header.name : graph.name]);
  facts.add("nodes", grouped_text(graph.nodes.count));
  if (is_entry) {
    if (model.graphs().size() > 1) facts.add("graphs", grouped_text(model.graphs().size()));
    for (const ModelFile& file : model.files()) {
      if (!file.name.empty()) facts.add(model[file.name], file.is_missing ? "missing" : byte_size_text(file.size));
    }
    details.add_fields("Metadata", model[model.header.metadata]);
  }
  details.add_fields("Annotations", model[graph.annotations]);
  return details;
}

}  // namespace

Details describe_selection(Workspace& workspace) {
  if (!workspace.has_graph()) return {.title = workspace.file_name};
  const GraphView& view = workspace.view;
  const Selection& selection = view.selection();
  if (view.is_fold_selected()) return describe_fold(workspace.model, view.scene(), view.scene()[view.selected_box()]);
  if (selection.node) return describe_node(workspace.model, workspace.model_catalog(), selection.node);
  if (selection.value) return describe_value(workspace.model, view.options().graph, selection.value);
  return describe_model(workspace);
}

std::string title_of(const Model& model, GraphId graph) {
  const std::string_view name = model[model[graph].name];
  return name.empty() ? concat("graph ", graph.index) : printable(name);
}

std::string rule_text(const AttributeDefinition& attribute) {
  std::string text = type_text(attribute.type);
  if (attribute.size) text += concat(" of ", *attribute.size);
  if (attribute.is_required) text += ", required";
  if (attribute.default_value) text += concat(", default ", literal_text(*attribute.default_value));
  if (!attribute.is_required && !attribute.default_value) text += ", optional";
  return text;
}

}  // namespace tl
