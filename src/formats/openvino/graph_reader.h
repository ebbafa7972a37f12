// The <layers> and <edges> of a net or of a body, which has ids of its own.
#pragma once

#include <pugixml.hpp>
#include <unordered_map>
#include <vector>

#include "formats/openvino/layer_reader.h"

namespace tl::openvino {

class GraphReader {
 public:
  // Adds the graph, and after it those of its layers' bodies.
  GraphReader(Model& model, LayerReader& layers, pugi::xml_node element, std::string_view name,
              std::uint32_t depth = 0);

  GraphId graph() const { return graph_; }

  // Where a port map points: positions among the graph's inputs and outputs, or -1 for none. From IR 10 the layer is a
  // Parameter or a Result. Before that it is any layer, and asking makes its port an input or an output of the graph.
  std::int64_t input_at(pugi::xml_attribute layer_id, pugi::xml_attribute port_id);
  std::int64_t output_at(pugi::xml_attribute layer_id, pugi::xml_attribute port_id);

  // For the entry graph of IR 2 to 7, which has no Result layers.
  void make_unread_values_outputs();
  // Stores the inputs and outputs.
  void finish();

 private:
  struct Layer {
    pugi::xml_node element;
    NodeId node;
    bool is_at_its_id = false;
    std::size_t first_label = 0;  // Those of its inputs, then those of its outputs; each group is sorted.
    std::size_t input_count = 0;
    std::size_t output_count = 0;
    std::int64_t position = -1;  // Of a Parameter or a Result, among its like.
  };
  // Port ids are labels; an operand's place is the position of its port.
  struct Label {
    std::int64_t id = 0;
    std::uint32_t position = 0;
    pugi::xml_node element;
  };

  void add_layer(pugi::xml_node element);
  std::size_t add_labels(pugi::xml_node ports);
  const Layer* find_layer(pugi::xml_attribute id) const;
  const Label* find_label(std::size_t first, std::size_t count, pugi::xml_attribute id) const;
  Port* input_port(const Layer* layer, pugi::xml_attribute id);
  ValueId output_value(const Layer* layer, pugi::xml_attribute id) const;
  void connect(pugi::xml_node edge);
  void collect_ends();
  void name_output(ValueId id, std::string_view listed_names);

  Model& model_;
  LayerReader& reader_;
  GraphId graph_;
  std::vector<Layer> layers_;
  std::vector<Label> labels_;
  std::unordered_map<std::int64_t, std::size_t> layers_by_id_;  // Only the few whose id is not their position.
  std::vector<ValueId> inputs_;
  std::vector<ValueId> outputs_;
  std::unordered_map<std::uint32_t, std::int64_t> claimed_inputs_;  // By value.
};

}  // namespace tl::openvino
