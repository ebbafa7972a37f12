#include "formats/openvino/layer_reader.h"
#include "core/example_shape.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "formats/fault.h"
#include "formats/openvino/blob_shapes.h"
#include "formats/openvino/element_types.h"
#include "formats/openvino/literals.h"

namespace tl::openvino {
namespace {

NodeRole role_of(const OperatorDefinition* definition) {
  const std::string_view name = definition != nullptr ? std::string_view(definition->name) : "";
  if (name == "Parameter" || name == "Input") return NodeRole::input;
  if (name == "Constant") return NodeRole::constant;
  return name == "Result" ? NodeRole::output : NodeRole::operation;
}

// What is wrong with one part of a layer spoils only that part.
template <class Action>
void reporting(Model& model, NodeId node, Action action) {
  if (const std::string fault = fault_of(action); !fault.empty()) model.report(Severity::error, node, fault);
}

std::uint64_t byte_count(pugi::xml_node place, const char* name) {
  const pugi::xml_attribute attribute = place.attribute(name);
  if (!attribute) fail_invalid("the required attribute ", name, " is missing");
  const std::optional<std::int64_t> count = parse_whole(attribute.value());
  if (!count || *count < 0)
    fail_invalid("the ", name, " \"", shortened(attribute.value(), 40), "\" is no number of bytes");
  return static_cast<std::uint64_t>(*count);
}

// "[N,C,H,W]" is "NCHW". Empty unless each axis has one letter.
std::string plain_layout(std::string_view layout) {
  if (!layout.starts_with('[') || !layout.ends_with(']')) return {};
  const std::vector<std::string_view> axes = split(layout.substr(1, layout.size() - 2), ',');
  const auto is_letter = [](std::string_view axis) { return axis.size() == 1 && axis != "?"; };
  return std::ranges::all_of(axes, is_letter) ? join(axes, "") : "";
}

// Up to IR 7 they are in <blobs>; the oldest files have them directly in the layer.
std::vector<pugi::xml_node> blobs_of(pugi::xml_node layer) {
  std::vector<pugi::xml_node> blobs;
  const pugi::xml_node list = layer.child("blobs");
  for (const pugi::xml_node child : (list.empty() ? layer : list).children()) {
    const std::string_view name = child.name();
    if (name == "weights") {
      blobs.insert(blobs.begin(), child);
    } else if (name == "biases" || (!list.empty() && child.type() == pugi::node_element)) {
      blobs.push_back(child);
    }
  }
  return blobs;
}

// IR 2 may call it <convolution_data> and the like.
pugi::xml_node data_of(pugi::xml_node layer) {
  return layer.find_child([](pugi::xml_node child) { return std::string_view(child.name()).ends_with("data"); });
}

}  // namespace

NodeId LayerReader::read(pugi::xml_node layer) {
  const Kind& kind = kind_of(layer);
  const pugi::xml_node data = data_of(layer);
  const NodeId id = model_.add(Node{
      .name = model_.add_text(layer.attribute("name").value()),
      .type = kind.type,
      .version = kind.version,
      .role = kind.role,
      .attributes = shared_attributes(data, kind),
      .annotations = annotations_of(layer),
  });

  ports_.clear();
  for (const pugi::xml_node port : layer.child("output").children("port")) {
    ports_.push_back({.value = add_value(port, layer, id)});
  }
  model_[id].outputs = model_.add_range(ports_);
  if (!ports_.empty() && kind.role != NodeRole::operation) {
    Value& value = model_[ports_[0].value];
    value.is_constant = kind.role == NodeRole::constant;
    reporting(model_, id, [&] {
      read_stated_type(value, data);
      if (value.is_constant) read_constant(value, layer);
    });
  }

  const auto inputs = layer.child("input").children("port");
  ports_.assign(static_cast<std::size_t>(std::distance(inputs.begin(), inputs.end())), {});
  if (net_.is_legacy && kind.role == NodeRole::operation) append_blobs(layer, id);
  model_[id].inputs = model_.add_range(ports_);
  return id;
}

ValueId LayerReader::add_value(pugi::xml_node port, pugi::xml_node layer, NodeId node) {
  Value value;
  set_type(value, precision_of(port, layer));
  reporting(model_, node, [&] { model_.set_shape(value, dims_of(port)); });
  set_names(value, port, layer);
  if (const pugi::xml_node information = port.child("rt_info")) read_port_information(value, information);
  return model_.add(value);
}

const LayerReader::Kind& LayerReader::kind_of(pugi::xml_node layer) {
  const std::string_view type = layer.attribute("type").value();
  const std::string_view version = net_.is_legacy ? legacy_version : layer.attribute("version").value();
  key_.assign(type).append(1, '\0').append(version);
  const auto [place, is_new] = kinds_.try_emplace(key_);
  Kind& kind = place->second;
  if (is_new) {
    kind.type = model_.add_text(type);
    kind.version = model_.add_text(version);
    kind.version_index = document_.catalog.version_index(version);
    kind.definition = document_.catalog.find(type, kind.version_index);
    kind.role = role_of(kind.definition);
  }
  return kind;
}

PackedAttributes LayerReader::shared_attributes(pugi::xml_node data, const Kind& kind) {
  const auto read = [&] { return layer_attributes(data, kind.definition, kind.version_index); };
  if (!data.first_child().empty()) return model_.add_attributes(read());
  const pugi::xml_attribute offset = kind.role == NodeRole::constant ? data.attribute("offset") : pugi::xml_attribute();
  const std::optional<std::int64_t> place = parse_integer(offset.value());
  key_.assign(model_[kind.type]).append(1, '\0').append(model_[kind.version]);
  for (const pugi::xml_attribute attribute : data.attributes()) {
    key_ += '\0';
    key_ += attribute.name();
    key_ += '\0';
    if (!place || attribute != offset) key_ += attribute.value();
  }
  if (place) {
    const auto [entry, is_new] = constant_attributes_.try_emplace(key_);
    if (is_new) entry->second = read();
    std::ranges::find(entry->second, std::string_view("offset"), &Attribute::name)->value = Literal::of_integer(*place);
    return model_.add_attributes(entry->second);
  }
  const auto [entry, is_new] = packed_.try_emplace(key_);
  if (is_new) entry->second = model_.add_attributes(read());
  return entry->second;
}

PackedAttributes LayerReader::annotations_of(pugi::xml_node layer) {
  Attributes annotations;
  for (const pugi::xml_attribute attribute : layer.attributes()) {
    const std::string_view name = attribute.name();
    if (name == "id" || name == "name" || name == "type" || name == "version") continue;
    annotations.push_back({std::string(name), Literal::of_string(attribute.value())});
  }
  if (const pugi::xml_node information = layer.child("rt_info")) {
    annotations.push_back({"rt_info", information_in(information)});
  }
  return annotations.empty() ? PackedAttributes{} : model_.add_attributes(annotations);
}

std::string_view LayerReader::precision_of(pugi::xml_node port, pugi::xml_node layer) const {
  if (const pugi::xml_attribute own = port.attribute("precision")) return own.value();
  if (const pugi::xml_attribute of_layer = layer.attribute("precision")) return of_layer.value();
  // The blobs and input ports of IR 7 go by the layer's output.
  const pugi::xml_attribute of_output = layer.child("output").child("port").attribute("precision");
  return net_.is_legacy && !of_output.empty() ? of_output.value() : net_.precision;
}

void LayerReader::set_type(Value& value, std::string_view name) {
  value.dtype = element_type_named(name);
  value.type_name = value.dtype == DType::unknown && !is_open_type(name) ? model_.add_text(name) : Text{};
}

void LayerReader::set_names(Value& value, pugi::xml_node port, pugi::xml_node layer) {
  const std::string_view listed = port.attribute("names").value();
  if (!listed.contains(',')) {
    value.name = model_.add_text(listed);
    return;
  }
  std::vector<std::string> names = tensor_names(listed);
  // The list is an unordered set; the name that the layer shares is the one that people know.
  const auto known = std::ranges::find(names, std::string_view(layer.attribute("name").value()));
  if (known != names.end()) std::rotate(names.begin(), known, known + 1);
  std::vector<Text> texts;
  texts.reserve(names.size());
  for (const std::string& name : names) texts.push_back(model_.add_text(name));
  if (texts.empty()) return;
  value.name = texts[0];
  texts.erase(texts.begin());
  value.aliases = model_.add_range(texts);
}

void LayerReader::read_port_information(Value& value, pugi::xml_node information) {
  const Literal entries = information_in(information);
  if (const Literal* layout = find_attribute(entries.fields, "layout")) {
    value.layout = model_.add_text(plain_layout(layout->text));
  }
  value.annotations = model_.add_attributes({{"rt_info", entries}});
}

// The attributes of a Parameter or a Const are binding, where its port is only advice.
void LayerReader::read_stated_type(Value& value, pugi::xml_node data) {
  if (const pugi::xml_attribute type = data.attribute("element_type")) set_type(value, type.value());
  if (const pugi::xml_attribute text = data.attribute("shape")) {
    const std::optional<Shape> shape = parse_shape(text.value());
    if (!shape || !std::ranges::equal(*shape, model_[value.shape])) model_.set_shape(value, shape.value_or(Shape{}));
    value.has_rank = shape.has_value();
    if (!shape || !std::string_view(text.value()).contains("..")) return;
    Attributes annotations = model_[value.annotations];
    annotations.push_back({std::string(least_shape_annotation), Literal::of_integers(least_sizes(text.value()))});
    value.annotations = model_.add_attributes(annotations);
  }
}

void LayerReader::read_place(Value& value, pugi::xml_node place) {
  value.is_constant = true;
  value.constant = {
      .offset = byte_count(place, "offset"), .length = byte_count(place, "size"), .source = net_.weights_source};
}

void LayerReader::read_constant(Value& value, pugi::xml_node layer) {
  const pugi::xml_node blob = layer.child("blobs").first_child();
  if (const pugi::xml_attribute precision = blob.attribute("precision")) set_type(value, precision.value());
  read_place(value, blob.empty() ? data_of(layer) : blob);
  if (!net_.is_legacy) value.constant.encoding = std::to_underlying(encoding_of(value.dtype, net_.writer));
  if (!value.has_rank || !is_static(model_[value.shape])) fail_invalid("the shape of a constant must be known");
  // OpenVINO writes one byte for a constant with no elements.
  if (value.constant.length == 1 && known_element_count(model_[value.shape]) == 0) value.constant.length = 0;
}

void LayerReader::append_blobs(pugi::xml_node layer, NodeId node) {
  const OperatorDefinition* definition = kind_of(layer).definition;
  const std::string_view type = definition != nullptr ? std::string_view(definition->name) : "";
  for (const pugi::xml_node blob : blobs_of(layer)) {
    const std::string_view name = blob.name();
    Value value{.name = model_.add_text(concat(layer.attribute("name").value(), "/", name))};
    set_type(value, type == "BinaryConvolution" && name == "weights" ? "BIN" : precision_of(blob, layer));
    reporting(model_, node, [&] {
      read_place(value, blob);
      if (bits_of(value.dtype) == 0) return;
      const std::int64_t count =
          checked_multiply(static_cast<std::int64_t>(value.constant.length), 8) / bits_of(value.dtype);
      const Shape input = dims_of(layer.child("input").child("port"));
      model_.set_shape(
          value, name == "weights" ? weights_shape(type, model_[model_[node].attributes], input, count) : Shape{count});
    });
    ports_.push_back({.name = model_.add_text(name), .value = model_.add(value)});
  }
}

}  // namespace tl::openvino
