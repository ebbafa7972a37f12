#include "formats/openvino/graph_reader.h"

#include <algorithm>

#include "core/error.h"
#include "core/limits.h"
#include "formats/node_limit.h"
#include "formats/openvino/bodies.h"
#include "formats/openvino/literals.h"

namespace tl::openvino {
namespace {

std::string end_text(pugi::xml_attribute layer, pugi::xml_attribute port) {
  return concat("port ", shortened(port.value(), 20), " of layer ", shortened(layer.value(), 20));
}

}  // namespace

GraphReader::GraphReader(Model& model, LayerReader& layers, pugi::xml_node element, std::string_view name,
                         std::uint32_t depth)
    : model_(model), reader_(layers), graph_(model.add(Graph{.name = model.add_text(name)})) {
  if (depth > limits::nesting) fail_over_limit("bodies are nested more than ", limits::nesting, " deep");
  const auto listed = element.child("layers").children("layer");
  require_node_count(model.nodes().size() + static_cast<std::size_t>(std::distance(listed.begin(), listed.end())));
  for (const pugi::xml_node layer : listed) add_layer(layer);
  for (const pugi::xml_node edge : element.child("edges").children("edge")) connect(edge);
  collect_ends();

  std::vector<NodeId> nodes(layers_.size());
  std::ranges::transform(layers_, nodes.begin(), &Layer::node);
  model_[graph_].nodes = model_.add_range(nodes);
  for (const Layer& layer : layers_) {
    if (model_[layer.node].role == NodeRole::operation)
      read_bodies(model_, reader_, layer.element, layer.node, depth + 1);
  }
}

std::int64_t GraphReader::input_at(pugi::xml_attribute layer_id, pugi::xml_attribute port_id) {
  const Layer* layer = find_layer(layer_id);
  if (layer == nullptr) return -1;
  if (model_[layer->node].role == NodeRole::input) return layer->position;
  Port* port = input_port(layer, port_id);
  if (port == nullptr) return -1;
  if (!port->value) {
    const pugi::xml_node element = find_label(layer->first_label, layer->input_count, port_id)->element;
    port->value = reader_.add_value(element, layer->element, layer->node);
    claimed_inputs_[port->value.index] = std::ssize(inputs_);
    inputs_.push_back(port->value);
  }
  const auto claimed = claimed_inputs_.find(port->value.index);
  return claimed == claimed_inputs_.end() ? -1 : claimed->second;
}

std::int64_t GraphReader::output_at(pugi::xml_attribute layer_id, pugi::xml_attribute port_id) {
  const Layer* layer = find_layer(layer_id);
  if (layer != nullptr && model_[layer->node].role == NodeRole::output) return layer->position;
  const ValueId value = output_value(layer, port_id);
  if (!value) return -1;
  const std::int64_t position = std::ranges::find(outputs_, value) - outputs_.begin();
  if (position == std::ssize(outputs_)) outputs_.push_back(value);
  return position;
}

void GraphReader::make_unread_values_outputs() {
  std::vector<bool> is_read(model_.values().size());
  for (const Layer& layer : layers_) {
    for (const Port& port : model_[model_[layer.node].inputs]) {
      if (port.value) is_read[port.value.index] = true;
    }
  }
  for (const Layer& layer : layers_) {
    if (model_[layer.node].role != NodeRole::operation) continue;
    for (const Port& port : model_[model_[layer.node].outputs]) {
      if (!is_read[port.value.index]) outputs_.push_back(port.value);
    }
  }
}

void GraphReader::finish() {
  model_[graph_].inputs = model_.add_range(inputs_);
  model_[graph_].outputs = model_.add_range(outputs_);
}

void GraphReader::add_layer(pugi::xml_node element) {
  Layer layer{.element = element, .node = reader_.read(element), .first_label = labels_.size()};
  layer.input_count = add_labels(element.child("input"));
  layer.output_count = add_labels(element.child("output"));
  const std::optional<std::int64_t> id = parse_integer(element.attribute("id").value());
  if (!id) {
    model_.report(Severity::error, layer.node, "the layer has no numeric id");
  } else if (find_layer(element.attribute("id")) != nullptr) {
    model_.report(Severity::error, layer.node, concat("another layer has the id ", *id, " too"));
  } else if (*id == std::ssize(layers_)) {
    layer.is_at_its_id = true;
  } else {
    layers_by_id_.emplace(*id, layers_.size());
  }
  layers_.push_back(layer);
}

std::size_t GraphReader::add_labels(pugi::xml_node ports) {
  std::uint32_t count = 0;
  for (const pugi::xml_node port : ports.children("port")) {
    labels_.push_back({parse_integer(port.attribute("id").value()).value_or(-1), count++, port});
  }
  std::ranges::sort(std::span(labels_).last(count), {}, &Label::id);
  return count;
}

const GraphReader::Layer* GraphReader::find_layer(pugi::xml_attribute id) const {
  const std::optional<std::int64_t> number = parse_integer(id.value());
  if (!number) return nullptr;
  const auto position = static_cast<std::size_t>(*number);
  if (*number >= 0 && *number < std::ssize(layers_) && layers_[position].is_at_its_id) return &layers_[position];
  const auto found = layers_by_id_.find(*number);
  return found == layers_by_id_.end() ? nullptr : &layers_[found->second];
}

const GraphReader::Label* GraphReader::find_label(std::size_t first, std::size_t count, pugi::xml_attribute id) const {
  const std::optional<std::int64_t> number = parse_integer(id.value());
  if (!number) return nullptr;
  const auto labels = std::span(labels_).subspan(first, count);
  const auto found = std::ranges::lower_bound(labels, *number, {}, &Label::id);
  return found != labels.end() && found->id == *number ? &*found : nullptr;
}

Port* GraphReader::input_port(const Layer* layer, pugi::xml_attribute id) {
  const Label* label = layer != nullptr ? find_label(layer->first_label, layer->input_count, id) : nullptr;
  return label != nullptr ? &model_[Id<Port>{model_[layer->node].inputs.first + label->position}] : nullptr;
}

ValueId GraphReader::output_value(const Layer* layer, pugi::xml_attribute id) const {
  if (layer == nullptr) return {};
  const Label* label = find_label(layer->first_label + layer->input_count, layer->output_count, id);
  return label != nullptr ? model_[model_[layer->node].outputs][label->position].value : ValueId{};
}

void GraphReader::connect(pugi::xml_node edge) {
  const pugi::xml_attribute from_layer = edge.attribute("from-layer");
  const pugi::xml_attribute from_port = edge.attribute("from-port");
  const pugi::xml_attribute to_layer = edge.attribute("to-layer");
  const pugi::xml_attribute to_port = edge.attribute("to-port");
  const Layer* producer = find_layer(from_layer);
  const Layer* consumer = find_layer(to_layer);
  const ValueId value = output_value(producer, from_port);
  Port* port = input_port(consumer, to_port);
  if (port != nullptr && value && (!port->value || port->value == value)) {
    port->value = value;
    return;
  }
  const Layer* nearest = consumer != nullptr ? consumer : producer;
  const std::string fault =
      port == nullptr ? concat("an edge leads to ", end_text(to_layer, to_port), ", which does not exist")
      : !value        ? concat("an edge comes from ", end_text(from_layer, from_port), ", which does not exist")
                      : concat("two edges lead to ", end_text(to_layer, to_port));
  model_.report(Severity::error, nearest != nullptr ? nearest->node : NodeId{}, fault);
}

void GraphReader::collect_ends() {
  for (Layer& layer : layers_) {
    const Node& node = model_[layer.node];
    if (node.role != NodeRole::input && node.role != NodeRole::output) continue;
    const auto ports = model_[node.role == NodeRole::input ? node.outputs : node.inputs];
    if (ports.empty() || !ports[0].value) continue;
    std::vector<ValueId>& ends = node.role == NodeRole::input ? inputs_ : outputs_;
    layer.position = std::ssize(ends);
    ends.push_back(ports[0].value);
    name_output(ends.back(), layer.element.attribute("output_names").value());
  }
}

// A Result may say by which names callers know its tensor. The name that the tensor had becomes an alias.
void GraphReader::name_output(ValueId id, std::string_view listed_names) {
  const std::vector<std::string> wanted = tensor_names(listed_names);
  Value& value = model_[id];
  if (wanted.empty() || std::ranges::contains(wanted, model_[value.name]) || std::ranges::contains(inputs_, id)) return;
  std::vector<Text> aliases(model_[value.aliases].begin(), model_[value.aliases].end());
  std::erase_if(aliases, [&](Text alias) { return model_[alias] == wanted[0]; });
  if (!value.name.empty()) aliases.push_back(value.name);
  value.name = model_.add_text(wanted[0]);
  value.aliases = model_.add_range(aliases);
}

}  // namespace tl::openvino
