// One <layer> becomes one node, with its output values and its constants. Edges and bodies are GraphReader's.
#pragma once

#include <pugixml.hpp>
#include <string>
#include <unordered_map>

#include "formats/document.h"
#include "formats/openvino/constants.h"

namespace tl::openvino {

// The catalog's version for the layers of IR 2 to 7, which have no opset.
inline constexpr std::string_view legacy_version = "legacy";

// What holds for all layers of a file.
struct Net {
  bool is_legacy = false;
  std::string_view precision;  // For ports and layers that state none.
  std::optional<Release> writer;
  std::uint32_t weights_source = 0;
};

class LayerReader {
 public:
  LayerReader(Document& document, const Net& net) : document_(document), model_(document.model), net_(net) {}

  // Its inputs are left unconnected. Blobs become further inputs, named as in the file, `weights` first.
  NodeId read(pugi::xml_node layer);
  // A value of the port's type, with the port's names.
  ValueId add_value(pugi::xml_node port, pugi::xml_node layer, NodeId node);

 private:
  // What all layers of one type and version share.
  struct Kind {
    Text type;
    Text version;
    const OperatorDefinition* definition = nullptr;
    int version_index = 0;
    NodeRole role = NodeRole::operation;
  };

  const Kind& kind_of(pugi::xml_node layer);
  PackedAttributes shared_attributes(pugi::xml_node data, const Kind& kind);
  PackedAttributes annotations_of(pugi::xml_node layer);
  std::string_view precision_of(pugi::xml_node port, pugi::xml_node layer) const;
  void set_type(Value& value, std::string_view name);
  void set_names(Value& value, pugi::xml_node port, pugi::xml_node layer);
  void read_port_information(Value& value, pugi::xml_node information);
  void read_stated_type(Value& value, pugi::xml_node data);
  void read_place(Value& value, pugi::xml_node place);
  void read_constant(Value& value, pugi::xml_node layer);
  void append_blobs(pugi::xml_node layer, NodeId node);

  Document& document_;
  Model& model_;
  const Net& net_;
  std::unordered_map<std::string, Kind> kinds_;
  // Most layers repeat another's <data>, so each distinct one is typed and stored once.
  std::unordered_map<std::string, PackedAttributes> packed_;
  // Those of constants differ only in their offset.
  std::unordered_map<std::string, Attributes> constant_attributes_;
  std::string key_;
  std::vector<Port> ports_;
};

}  // namespace tl::openvino
