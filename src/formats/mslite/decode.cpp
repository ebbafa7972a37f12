#include "formats/mslite/decode.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "core/error.h"
#include "formats/mslite/container.h"
#include "formats/mslite/tensor_uses.h"
#include "formats/node_limit.h"

namespace tl::mslite {
namespace {

using flatbuffer::Table;

constexpr auto frameworks = std::to_array<std::string_view>(
    {"TensorFlow", "Caffe", "ONNX", "MindSpore", "TensorFlow Lite", "PyTorch", "third party"});

// FlatBuffers has no lists of lists, so the schema wraps each level in a table.
Literal rows_of(const Table& matrix) {
  std::vector<Literal> rows;
  for (const Table& row : matrix.tables("data")) rows.push_back(Literal::of_integers(row.integers("data")));
  return Literal::of_list(std::move(rows));
}

// Their encoding is not declared. Many are text, which is then shown as such.
Literal custom_attributes_of(const Table& primitive) {
  Attributes fields;
  for (const Table& entry : primitive.tables("attr")) {
    const auto bytes = entry.bytes("data").bytes;
    const std::string_view text = as_text(bytes);
    const bool is_text = text.size() <= Literal::kept_bytes && printable(text) == text;
    fields.push_back({std::string(entry.text("name")), is_text ? Literal::of_string(text) : Literal::of_bytes(bytes)});
  }
  return Literal::of_map(std::move(fields));
}

Attributes attributes_of(const Table& primitive) {
  Attributes attributes = primitive.attributes();
  for (Attribute& attribute : attributes) {
    if (attribute.value.kind == Literal::Kind::map) attribute.value = rows_of(primitive.table(attribute.name.c_str()));
    if (attribute.name == "attr") attribute.value = custom_attributes_of(primitive);
  }
  return attributes;
}

Attributes annotations_of(const Table& node) {
  Attributes annotations;
  if (node.integer("quantType") != 0) annotations.push_back({"quantType", node.literal("quantType")});
  if (node.has("deviceType") && node.integer("deviceType") >= 0) {
    annotations.push_back({"deviceType", node.literal("deviceType")});
  }
  return annotations;
}

class GraphDecoder {
 public:
  GraphDecoder(const Container& container, Model& model)
      : root_(container.buffer.root()),
        model_(model),
        release_(release_named(root_.text("version"))),
        generation_(model.add_text(container.generation)) {}

  void decode() {
    model_.header.title = model_.add_text("MindSpore Lite");
    model_.header.version = generation_;
    model_.header.name = model_.add_text(root_.text("name"));
    model_.header.metadata = model_.add_attributes(metadata());
    for (const Table& node : root_.tables("nodes")) add_node(node);
    add_graphs();
    for (const Graph& graph : model_.graphs()) mark_back_edges(graph);
  }

 private:
  Attributes metadata() const {
    Attributes entries;
    if (root_.has("version")) entries.push_back({std::string(converter_key), root_.literal("version")});
    // TensorFlow's 0 is also what a converter leaves that does not set the field.
    const std::int64_t framework = root_.integer("fmkType");
    if (framework > 0 && framework < std::ssize(frameworks)) {
      entries.push_back({"source framework", Literal::of_string(frameworks[static_cast<std::size_t>(framework)])});
    }
    return entries;
  }

  std::vector<ValueId> values_at(const Table& table, const char* field, NodeId node) {
    std::vector<ValueId> values;
    for (const std::int64_t index : table.integers(field)) {
      const bool exists = index < std::ssize(model_.values());
      values.push_back(exists ? ValueId{static_cast<std::uint32_t>(index)} : ValueId{});
      if (exists) continue;
      model_.report(Severity::error, node,
                    concat(field, " names tensor ", index, ", but the file has ", model_.values().size()));
    }
    return values;
  }

  Range<Port> ports_at(const Table& table, const char* field, NodeId node) {
    std::vector<Port> ports;
    for (const ValueId value : values_at(table, field, node)) ports.push_back({.value = value});
    return model_.add_range(ports);
  }

  Range<ValueId> ends_at(const Table& table, const char* field) {
    std::vector<ValueId> values = values_at(table, field, {});
    std::erase(values, ValueId{});
    return model_.add_range(values);
  }

  void add_node(const Table& table) {
    const NodeId id{static_cast<std::uint32_t>(model_.nodes().size())};
    Node node{.name = model_.add_text(table.text("name")), .version = generation_};
    node.inputs = ports_at(table, "inputIndex", id);
    node.outputs = ports_at(table, "outputIndex", id);
    node.annotations = model_.add_attributes(annotations_of(table));
    read_primitive(table.table("primitive"), id, node);
    mark_variable(node);
    model_.add(node);
  }

  void mark_variable(const Node& node) {
    if (node.inputs.empty() || (model_[node.type] != "Assign" && model_[node.type] != "AssignAdd")) return;
    const ValueId target = model_[node.inputs][0].value;
    if (target && model_[target].is_constant) model_[target].is_state = true;
  }

  void read_primitive(const Table& wrapper, NodeId id, Node& node) {
    const std::string_view member = wrapper.symbol("value_type");
    const Table primitive = wrapper.table("value");
    if (!primitive) {
      const std::int64_t number = wrapper.integer("value_type");
      node.type = model_.add_text(number == 0 ? "NONE" : concat("Primitive", number));
      if (number == 0) model_.report(Severity::error, id, "it has no primitive");
      return;
    }
    const std::string_view type = primitive_name_in(release_, member);
    node.type = model_.add_text(type);
    if (type != member) return;
    node.attributes = model_.add_attributes(attributes_of(primitive));
    std::vector<GraphId> subgraphs;
    for (const char* field : subgraph_fields(type)) {
      const std::int64_t index = primitive.integer(field);
      if (index >= 0 && std::cmp_less(index, root_.count("subGraph"))) {
        subgraphs.push_back({static_cast<std::uint32_t>(index)});
      } else {
        model_.report(Severity::error, id,
                      concat("it names subgraph ", index, ", but the file has ", root_.count("subGraph")));
      }
    }
    node.subgraphs = model_.add_range(subgraphs);
  }

  static std::vector<const char*> subgraph_fields(std::string_view type) {
    if (type == "PartialFusion") return {"sub_graph_index"};
    if (type == "Partial" || type == "Loop") return {"subGraphIndex"};
    if (type == "While") return {"condSubgraphIndex", "bodySubgraphIndex"};
    return {};
  }

  void add_graphs() {
    is_placed_.assign(model_.nodes().size(), false);
    const std::vector<Table> subgraphs = root_.tables("subGraph");
    for (const Table& subgraph : subgraphs) {
      // With control flow, the model's outputs are made in a later subgraph than the first.
      const bool is_entry = model_.graphs().empty();
      model_.add(Graph{
          .name = model_.add_text(subgraph.text("name")),
          .nodes = place_nodes(subgraph.integers("nodeIndices")),
          .inputs = is_entry && root_.count("inputIndex") > 0 ? ends_at(root_, "inputIndex")
                                                              : ends_at(subgraph, "inputIndices"),
          .outputs = is_entry && root_.count("outputIndex") > 0 ? ends_at(root_, "outputIndex")
                                                                : ends_at(subgraph, "outputIndices"),
      });
    }
    std::vector<std::int64_t> unplaced;
    for (std::uint32_t index = 0; index < is_placed_.size(); ++index) {
      if (!is_placed_[index]) unplaced.push_back(index);
    }
    if (subgraphs.empty()) {
      model_.add(Graph{.name = model_.add_text(root_.text("name").empty() ? "main" : root_.text("name")),
                       .nodes = place_nodes(unplaced),
                       .inputs = ends_at(root_, "inputIndex"),
                       .outputs = ends_at(root_, "outputIndex")});
    } else if (!unplaced.empty()) {
      model_.add(Graph{.name = model_.add_text("nodes in no subgraph"), .nodes = place_nodes(unplaced)});
    }
  }

  // Before release 1.3 a loop is a cycle: its Merge reads what a later node makes.
  void mark_back_edges(const Graph& graph) {
    std::set<ValueId> merged;
    for (const NodeId id : model_[graph.nodes]) {
      const Node& node = model_[id];
      for (const Port& port : model_[node.outputs]) {
        if (port.value && merged.contains(port.value)) model_[port.value].is_state = true;
      }
      if (model_[node.type] != "Merge") continue;
      for (const Port& port : model_[node.inputs].subspan(node.inputs.count / 2)) merged.insert(port.value);
    }
  }

  Range<NodeId> place_nodes(const std::vector<std::int64_t>& indices) {
    std::vector<NodeId> nodes;
    for (const std::int64_t index : indices) {
      const NodeId node{static_cast<std::uint32_t>(index)};
      if (index >= std::ssize(is_placed_)) {
        model_.report(Severity::error, {},
                      concat("a subgraph names node ", index, ", but the file has ", is_placed_.size()));
      } else if (is_placed_[node.index]) {
        model_.report(Severity::error, node, "the subgraphs list it more than once");
      } else {
        is_placed_[node.index] = true;
        nodes.push_back(node);
      }
    }
    return model_.add_range(nodes);
  }

  Table root_;
  Model& model_;
  std::optional<Release> release_;
  Text generation_;
  std::vector<bool> is_placed_;
};

}  // namespace

void decode_model(const Source& file, const FindFile& find_file, Document& document) {
  Container container = open_container(*file);
  document.catalog = load_catalog("mslite");
  const std::uint32_t source = document.add_source(file->name(), file);

  const Table root = container.buffer.root();
  require_node_count(root.count("nodes"));
  const std::vector<Table> tensors = root.tables("allTensors");
  // Products that embed the old runtime put their own, higher numbers into the version text.
  const auto release = container.generation == current_generation ? release_named(root.text("version")) : Release{1, 1};
  decode_tensors(tensors, find_tensor_uses(root, tensors, release), {release, source}, find_file, document);
  GraphDecoder(container, document.model).decode();

  // The constants of a text file are read from the buffer that it was parsed into.
  if (container.is_json) {
    document.sources[source] = memory_source(file->name(), std::move(container.buffer).release());
    document.model[Id<ModelFile>{source}].size = document.sources[source]->size();
  }
}

}  // namespace tl::mslite
