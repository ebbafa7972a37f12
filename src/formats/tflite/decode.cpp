#include "formats/tflite/decode.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.h"
#include "formats/flatbuffer/buffer.h"
#include "formats/node_limit.h"
#include "formats/tflite/metadata.h"
#include "formats/tflite/options.h"
#include "formats/tflite/tensors.h"

namespace tl::tflite {
namespace {

using flatbuffer::Table;

constexpr std::int64_t layout_version = 3;
constexpr auto image_operators =
    std::to_array<std::string_view>({"AVERAGE_POOL_2D", "CONV_2D", "DEPTHWISE_CONV_2D", "L2_POOL_2D", "MAX_POOL_2D",
                                     "RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR"});

struct OperatorCode {
  Text type;
  Text version;
  bool is_custom = false;
  const OperatorDefinition* definition = nullptr;
};

// A subgraph goes by the key of its signature, which is the name that callers know.
std::vector<std::string> graph_names(const Table& root) {
  std::vector<std::string> names;
  for (const Table& subgraph : root.tables("subgraphs")) {
    const std::string usual = names.empty() ? "main" : concat("subgraph_", names.size());
    names.push_back(subgraph.text("name").empty() ? usual : std::string(subgraph.text("name")));
  }
  for (const Table& signature : root.tables("signature_defs")) {
    const std::int64_t index = signature.integer("subgraph_index");
    const std::string_view key = signature.text("signature_key");
    if (index < std::ssize(names) && !key.empty()) names[static_cast<std::size_t>(index)] = key;
  }
  return names;
}

class GraphDecoder {
 public:
  GraphDecoder(const Table& root, Storage& storage, Document& document)
      : root_(root), storage_(storage), document_(document), model_(document.model), names_(graph_names(root)) {
    for (const Table& code : root.tables("operator_codes")) codes_.push_back(code_of(code));
    for (const OperatorCode& code : codes_) is_custom_.push_back(code.is_custom);
  }

  void add_graph(const Table& subgraph) {
    tensors_ = decode_tensors(subgraph, is_custom_, storage_, model_);
    tensors_of_graphs_.push_back(tensors_);
    std::vector<NodeId> nodes;
    for (const Table& op : subgraph.tables("operators")) nodes.push_back(add_node(op));
    model_.add(Graph{.name = model_.add_text(names_[model_.graphs().size()]),
                     .nodes = model_.add_range(nodes),
                     .inputs = ends_at(subgraph, "inputs"),
                     .outputs = ends_at(subgraph, "outputs")});
  }

  // The names of a signature become aliases, by which a run's inputs can be given.
  Literal read_signatures() {
    Attributes signatures;
    for (const Table& signature : root_.tables("signature_defs")) {
      const std::int64_t index = signature.integer("subgraph_index");
      if (index >= std::ssize(names_)) {
        model_.report(Severity::error, {},
                      concat("a signature names subgraph ", index, ", but the file has ", names_.size()));
        continue;
      }
      tensors_ = tensors_of_graphs_[static_cast<std::size_t>(index)];
      signatures.push_back({std::string(signature.text("signature_key")),
                            Literal::of_map({{"inputs", name_ends(signature.tables("inputs"))},
                                             {"outputs", name_ends(signature.tables("outputs"))}})});
    }
    return Literal::of_map(std::move(signatures));
  }

 private:
  OperatorCode code_of(const Table& table) {
    const std::int64_t number = std::max(table.integer("builtin_code"), table.integer("deprecated_builtin_code"));
    const std::string builtin = builtin_name(number);
    const bool is_custom = builtin == "CUSTOM";
    std::string type =
        is_custom && !table.text("custom_code").empty() ? std::string(table.text("custom_code")) : builtin;
    const OperatorDefinition* definition = document_.catalog.find(type, 0);
    if (type != builtin && definition != nullptr && find_attribute(definition->facts, "custom") == nullptr) {
      type += " (custom)";
      definition = nullptr;
    }
    return {model_.add_text(type), model_.add_text(concat(table.integer("version"))), is_custom, definition};
  }

  ValueId value_at(std::int64_t index, NodeId node) {
    if (index >= 0 && index < tensors_.count) return {tensors_.first + static_cast<std::uint32_t>(index)};
    if (index != -1) {
      model_.report(Severity::error, node,
                    concat("tensor ", index, " is named, but the subgraph has ", tensors_.count));
    }
    return {};
  }

  Range<Port> ports_at(const Table& op, const char* field, NodeId node) {
    std::vector<Port> ports;
    for (const std::int64_t index : op.integers(field)) ports.push_back({.value = value_at(index, node)});
    return model_.add_range(ports);
  }

  Range<ValueId> ends_at(const Table& subgraph, const char* field) {
    std::vector<ValueId> values;
    for (const std::int64_t index : subgraph.integers(field)) {
      if (const ValueId value = value_at(index, {})) values.push_back(value);
    }
    return model_.add_range(values);
  }

  Literal name_ends(const std::vector<Table>& ends) {
    Attributes names;
    for (const Table& end : ends) {
      const ValueId value = value_at(end.integer("tensor_index"), {});
      if (!value) continue;
      const Range<Text> alias = model_.add_range(std::vector{model_.add_text(end.text("name"))});
      if (model_[value].aliases.empty() && !end.text("name").empty()) model_[value].aliases = alias;
      names.push_back({std::string(end.text("name")), Literal::of_string(model_[model_[value].name])});
    }
    return Literal::of_map(std::move(names));
  }

  Attributes annotations_of(const Table& op, NodeId node) {
    std::vector<Literal> intermediates;
    for (const std::int64_t index : op.integers("intermediates")) {
      const ValueId id = value_at(index, node);
      const Value value = id ? model_[id] : Value{};
      Attributes fields{{"name", Literal::of_string(model_[value.name])}};
      if (!value.quantization.scales.empty()) {
        fields.push_back({"scale", Literal::of_float32(static_cast<float>(model_[value.quantization.scales][0]))});
        fields.push_back({"zero_point", Literal::of_integer(model_[value.quantization.zero_points][0])});
      }
      intermediates.push_back(Literal::of_map(std::move(fields)));
    }
    if (intermediates.empty()) return {};
    return {{std::string(intermediates_annotation), Literal::of_list(std::move(intermediates))}};
  }

  void link_graphs(Literal& literal, NodeId node, std::vector<GraphId>& linked) {
    for (Literal& item : literal.items) link_graphs(item, node, linked);
    if (literal.kind != Literal::Kind::integer) return;
    if (literal.integer < 0 || literal.integer >= std::ssize(names_)) {
      model_.report(Severity::error, node,
                    concat("it names subgraph ", literal.integer, ", but the file has ", names_.size()));
      return;
    }
    linked.push_back({static_cast<std::uint32_t>(literal.integer)});
    literal = Literal::of_graph(linked.back().index, names_[linked.back().index]);
  }

  void read_options(const Table& op, const OperatorCode& code, NodeId id, Node& node) {
    Attributes attributes;
    try {
      attributes = code.is_custom ? custom_options_of(op, model_[code.type], storage_) : builtin_options_of(op);
    } catch (const Error& error) {
      model_.report(Severity::error, id, concat("its options cannot be read: ", error.cause()));
    }
    std::vector<GraphId> subgraphs;
    for (const AttributeDefinition& known :
         code.definition != nullptr ? code.definition->attributes : std::span<const AttributeDefinition>()) {
      const auto stored = std::ranges::find(attributes, known.name, &Attribute::name);
      if (stored == attributes.end()) {
        if (known.default_value) attributes.push_back({known.name, *known.default_value, true});
      } else if (known.type.element == ElementKind::graph) {
        link_graphs(stored->value, id, subgraphs);
      }
    }
    node.attributes = model_.add_attributes(attributes);
    node.subgraphs = model_.add_range(subgraphs);
  }

  void mark_images(const Node& node) {
    if (!std::ranges::contains(image_operators, model_[node.type])) return;
    for (const Range<Port> ports : {node.inputs, node.outputs}) {
      const ValueId image = ports.empty() ? ValueId{} : model_[ports][0].value;
      if (image && model_[image].shape.count == 4) model_[image].layout = channels_last_;
    }
  }

  NodeId add_node(const Table& op) {
    const NodeId id{static_cast<std::uint32_t>(model_.nodes().size())};
    Node node{.inputs = ports_at(op, "inputs", id), .outputs = ports_at(op, "outputs", id)};
    node.annotations = model_.add_attributes(annotations_of(op, id));
    const std::int64_t index = op.integer("opcode_index");
    if (index < std::ssize(codes_)) {
      const OperatorCode& code = codes_[static_cast<std::size_t>(index)];
      node.type = code.type;
      node.version = code.version;
      if (code.is_custom) node.category = Category::custom;
      read_options(op, code, id, node);
      mark_images(node);
    } else {
      node.type = model_.add_text("UNKNOWN");
      model_.report(Severity::error, id,
                    concat("it names operator code ", index, ", but the file has ", codes_.size()));
    }
    return model_.add(node);
  }

  Table root_;
  Storage& storage_;
  const Document& document_;
  Model& model_;
  Text channels_last_ = model_.add_text("NHWC");
  std::vector<std::string> names_;
  std::vector<OperatorCode> codes_;
  std::vector<bool> is_custom_;
  std::vector<Range<Value>> tensors_of_graphs_;
  Range<Value> tensors_;  // Of the subgraph at hand.
};

}  // namespace

void decode_model(const Source& file, const FindFile& find_file, Document& document) {
  const flatbuffer::Buffer buffer = flatbuffer::Buffer::read("tflite", *file);
  const Table root = buffer.root();
  if (root.integer("version") != layout_version) {
    fail_unsupported("this TensorFlow Lite model has version ", root.integer("version"), "; we read version ",
                     layout_version);
  }
  if (root.count("subgraphs") == 0) fail_invalid("this TensorFlow Lite model has no subgraph");
  std::uint64_t node_count = 0;
  for (const Table& subgraph : root.tables("subgraphs")) node_count += subgraph.count("operators");
  require_node_count(node_count);
  Model& model = document.model;
  document.catalog = load_catalog("tflite");
  document.add_source(file->name(), file);
  model.header.title = model.add_text("TensorFlow Lite");
  model.header.version = model.add_text(concat(layout_version));

  Storage storage(root, find_file, document);
  GraphDecoder decoder(root, storage, document);
  for (const Table& subgraph : root.tables("subgraphs")) decoder.add_graph(subgraph);
  Attributes metadata = read_metadata(root, storage, document);
  if (root.count("signature_defs") > 0) metadata.push_back({"signatures", decoder.read_signatures()});
  model.header.metadata = model.add_attributes(metadata);
}

}  // namespace tl::tflite
