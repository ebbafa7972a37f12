#include "api/inspect.h"

#include <utility>

#include "api/json_object.h"
#include "core/graph_order.h"

namespace tl {
namespace {

Literal describe_cost(const Cost& cost) {
  JsonObject object;
  for (const CostColumn& column : cost_columns) {
    const Figure figure = cost.*column.figure;
    object.add(column.key, figure.is_complete ? Literal::of_unsigned(figure.amount) : Literal());
  }
  return object.take();
}

class Describer {
 public:
  Describer(const Model& model, const ModelCost& cost) : model_(model), cost_(cost) {}

  Literal model() const {
    const ModelHeader& header = model_.header;
    JsonObject object;
    object.add("format", model_[header.format]).add("version", model_[header.version]).add("name", model_[header.name]);
    object.add("metadata", attributes(header.metadata));
    object.add("files", list_of(model_.files(), [&](const ModelFile& item) { return file(item); }));
    if (!model_.graphs().empty()) object.add("cost", describe_cost(cost_.total));
    object.add("graphs", list_of(model_.graphs(), [&](const Graph& item) { return graph(item); }));
    object.add_unless_empty("groups", list_of(model_.groups(), [&](const Group& item) { return group(item); }));
    for (const Listing& listing : model_.listings()) {
      object.add(model_[listing.key],
                 list_of(model_[listing.rows], [&](PackedAttributes row) { return attributes(row); }));
    }
    return object.add("diagnostics", describe_diagnostics(model_)).take();
  }

 private:
  Literal attributes(PackedAttributes packed) const { return Literal::of_map(model_[packed]); }

  Literal id(ValueId value) const { return value ? Literal::of_string(model_[model_[value].id]) : Literal(); }

  static Literal index(GroupId group) { return group ? Literal::of_integer(group.index) : Literal(); }

  Literal file(const ModelFile& file) const {
    return JsonObject().add("name", model_[file.name]).add("missing", Literal::of_boolean(file.is_missing)).take();
  }

  Literal graph(const Graph& graph) const {
    const auto describe_value = [&](ValueId item) { return item ? value(item) : Literal(); };
    JsonObject object;
    object.add("name", model_[graph.name]);
    object.add("inputs", list_of(model_[graph.inputs], describe_value));
    object.add("outputs", list_of(model_[graph.outputs], describe_value));
    object.add("nodes", list_of(model_[graph.nodes], [&](NodeId item) { return node(item); }));
    object.add("values", list_of(values_of(model_, graph), describe_value));
    return object.add_unless_empty("annotations", attributes(graph.annotations)).take();
  }

  Literal node(NodeId node_id) const {
    const Node& node = model_[node_id];
    const auto operand = [&](const Port& port) { return id(port.value); };
    JsonObject object;
    object.add("id", model_[node.id]).add("name", model_[node.name]).add("type", model_[node.type]);
    object.add_unless_empty("version", Literal::of_string(model_[node.version]));
    object.add("inputs", list_of(model_[node.inputs], operand)).add("outputs", list_of(model_[node.outputs], operand));
    object.add("attributes", attributes(node.attributes)).add("cost", describe_cost(cost_.nodes[node_id.index]));
    object.add_unless_empty("annotations", attributes(node.annotations));
    object.add_unless_empty(
        "subgraphs", list_of(model_[node.subgraphs], [](GraphId item) { return Literal::of_integer(item.index); }));
    return object.add_unless_empty("group", index(node.group)).take();
  }

  Literal value(ValueId id) const {
    const Value& value = model_[id];
    JsonObject object;
    object.add("name", model_[value.id]).add("dtype", name_of(value.dtype));
    const auto dimension = [](std::int64_t dim) { return dim < 0 ? Literal() : Literal::of_integer(dim); };
    object.add("shape", value.has_rank ? list_of(model_[value.shape], dimension) : Literal());
    object.add_unless_empty(
        "aliases", list_of(model_[value.aliases], [&](Text alias) { return Literal::of_string(model_[alias]); }));
    object.add_unless_empty("layout", Literal::of_string(model_[value.layout]));
    if (!value.quantization.scales.empty()) object.add("quantization", quantization(value.quantization));
    if (value.is_constant) object.add("constant", Literal::of_boolean(true));
    if (value.is_state) object.add("state", Literal::of_boolean(true));
    return object.add_unless_empty("annotations", attributes(value.annotations)).take();
  }

  Literal quantization(const Quantization& quantization) const {
    JsonObject object;
    object.add("scale", list_of(model_[quantization.scales], Literal::of_float64));
    object.add("zero_point", Literal::of_integers(model_[quantization.zero_points]));
    object.add_unless_empty("offset", list_of(model_[quantization.offsets], Literal::of_float64));
    return object.add("axis", quantization.scales.count > 1 ? Literal::of_integer(quantization.axis) : Literal())
        .take();
  }

  Literal group(const Group& group) const {
    JsonObject object;
    object.add("name", model_[group.name]).add("parent", index(group.parent));
    object.add_unless_empty("device", Literal::of_string(model_[group.device]));
    return object.add_unless_empty("annotations", attributes(group.annotations)).take();
  }

  const Model& model_;
  const ModelCost& cost_;
};

}  // namespace

Literal describe_model(const Model& model, const ModelCost& cost) { return Describer(model, cost).model(); }

Literal describe_diagnostics(const Model& model) {
  return list_of(model.diagnostics(), [&](const Diagnostic& item) {
    JsonObject object;
    object.add("severity", name_of(item.severity));
    object.add("node", item.node ? Literal::of_string(model[model[item.node].id]) : Literal());
    return object.add("message", model[item.message]).take();
  });
}

}  // namespace tl
