#include "formats/openvino/bodies.h"

#include <algorithm>
#include <map>

#include "core/text.h"
#include "formats/openvino/graph_reader.h"
#include "formats/openvino/literals.h"

namespace tl::openvino {
namespace {

using Positions = std::map<std::int64_t, std::int64_t>;

std::int64_t id_in(pugi::xml_node element, const char* name) {
  return parse_integer(element.attribute(name).value()).value_or(-1);
}

Positions input_positions(pugi::xml_node layer) {
  Positions positions;
  std::int64_t position = 0;
  for (const pugi::xml_node port : layer.child("input").children("port")) positions[id_in(port, "id")] = position++;
  return positions;
}

// Some writers give an output's port id and others its index, so only the order of the ids counts.
Positions output_positions(pugi::xml_node port_map) {
  Positions positions;
  for (const pugi::xml_node entry : port_map.children("output")) {
    if (const std::int64_t id = id_in(entry, "external_port_id"); id >= 0) positions[id] = 0;
  }
  std::int64_t next = 0;
  for (auto& [id, position] : positions) position = next++;
  return positions;
}

class BodyReader {
 public:
  BodyReader(Model& model, NodeId node, GraphReader& body) : model_(model), node_(node), body_(body) {}

  Literal map(pugi::xml_node port_map, const char* side, const Positions& positions) {
    const bool is_input = std::string_view(side) == "input";
    std::vector<Literal> entries;
    for (const pugi::xml_node entry : port_map.children(side)) {
      const pugi::xml_attribute layer = entry.attribute("internal_layer_id");
      const pugi::xml_attribute port = entry.attribute("internal_port_id");
      const std::int64_t id = id_in(entry, "external_port_id");
      const auto position = positions.find(id);
      if (id >= 0 && position == positions.end()) {
        model_.report(Severity::error, node_, concat("the port map names port ", id, ", which does not exist"));
      }
      Attributes fields = guessed_attributes(entry);
      fields.push_back({"position", Literal::of_integer(position == positions.end() ? -1 : position->second)});
      fields.push_back({"body_position", is_input ? input(layer, port) : output(layer, port)});
      entries.push_back(Literal::of_map(std::move(fields)));
    }
    return Literal::of_list(std::move(entries));
  }

  Literal back_edges(pugi::xml_node edges) {
    std::vector<Literal> entries;
    for (const pugi::xml_node edge : edges.children("edge")) {
      Attributes fields = guessed_attributes(edge);
      fields.push_back({"from_position", output(edge.attribute("from-layer"), edge.attribute("from-port"))});
      fields.push_back({"to_position", input(edge.attribute("to-layer"), edge.attribute("to-port"))});
      entries.push_back(Literal::of_map(std::move(fields)));
    }
    return Literal::of_list(std::move(entries));
  }

 private:
  Literal input(pugi::xml_attribute layer, pugi::xml_attribute port) {
    return checked(body_.input_at(layer, port), layer, "input");
  }
  Literal output(pugi::xml_attribute layer, pugi::xml_attribute port) {
    return checked(body_.output_at(layer, port), layer, "output");
  }
  Literal checked(std::int64_t position, pugi::xml_attribute layer, std::string_view side) {
    if (position < 0) {
      model_.report(Severity::error, node_,
                    concat("layer ", shortened(layer.value(), 20), " is no ", side, " of the body"));
    }
    return Literal::of_integer(position);
  }

  Model& model_;
  NodeId node_;
  GraphReader& body_;
};

}  // namespace

void read_bodies(Model& model, LayerReader& layers, pugi::xml_node layer, NodeId node, std::uint32_t depth) {
  Attributes attributes;
  std::vector<GraphId> graphs;
  for (const pugi::xml_node element : layer.children()) {
    const std::string_view tag = element.name();
    if (tag != "body" && tag != "then_body" && tag != "else_body") continue;
    // As in OpenVINO, the first of each name counts.
    if (find_attribute(attributes, tag) != nullptr) continue;
    const std::string prefix(tag.substr(0, tag.find("body")));
    const std::string name = concat(layer.attribute("name").value(), "/", tag);
    const pugi::xml_node port_map = layer.child((prefix + "port_map").c_str());

    GraphReader body(model, layers, element, name, depth);
    BodyReader reader(model, node, body);
    attributes.push_back({std::string(tag), Literal::of_graph(body.graph().index, name)});
    attributes.push_back({prefix + "input_map", reader.map(port_map, "input", input_positions(layer))});
    attributes.push_back({prefix + "output_map", reader.map(port_map, "output", output_positions(port_map))});
    if (prefix.empty()) attributes.push_back({"back_edges", reader.back_edges(layer.child("back_edges"))});
    body.finish();
    graphs.push_back(body.graph());
  }
  if (graphs.empty()) return;
  const Attributes stored = model[model[node].attributes];
  attributes.insert(attributes.begin(), stored.begin(), stored.end());
  model[node].attributes = model.add_attributes(attributes);
  model[node].subgraphs = model.add_range(graphs);
}

}  // namespace tl::openvino
