// The bodies of TensorIterator, Loop and If, and how their ends meet the layer's ports.
//
// The node gains the attributes `body`, `input_map`, `output_map` and `back_edges`; for an If, the first three with
// `then_` and `else_` before them. An entry of a map has the file's own fields, and two that resolve its ids:
// `position` among the layer's operands and `body_position` among the body's, each -1 for none. A back edge has
// `from_position` and `to_position`.
#pragma once

#include <pugixml.hpp>

#include "formats/openvino/layer_reader.h"

namespace tl::openvino {

// Does nothing for a layer with no body.
void read_bodies(Model& model, LayerReader& layers, pugi::xml_node layer, NodeId node, std::uint32_t depth);

}  // namespace tl::openvino
