// Small nets, written out as text.
#pragma once

#include <string>
#include <string_view>

#include "core/text.h"
#include "formats/openvino/openvino_format.h"
#include "support/testing.h"

namespace tl::testing {

inline std::string net(std::string_view layers, std::string_view edges = "", std::string_view after = "",
                       int version = 11) {
  return concat(R"(<?xml version="1.0"?><net name="n" version=")", version, R"("><layers>)", layers, "</layers><edges>",
                edges, "</edges>", after, "</net>");
}

// Its id is its name too. Its inputs are the ports 0, 1, ..., and its output, if it has a type, is port 9.
inline std::string layer(int id, std::string_view type, std::string_view data, int inputs,
                         std::string_view precision = "FP32", std::string_view dims = "",
                         std::string_view version = "opset1") {
  std::string text = concat("<layer id='", id, "' name='", id, "' type='", type, "' version='", version, "'><data ",
                            data, "/><input>");
  for (int port = 0; port < inputs; ++port) text += concat("<port id='", port, "'/>");
  text += "</input>";
  if (!precision.empty()) text += concat("<output><port id='9' precision='", precision, "'>", dims, "</port></output>");
  return text + "</layer>";
}

inline std::string edge(int from, int to, int port = 0) {
  return concat("<edge from-layer='", from, "' from-port='9' to-layer='", to, "' to-port='", port, "'/>");
}

inline Document open_net(std::string_view xml, const Bytes& weights = {}) {
  return decode_document(openvino_format(), memory_source("n.xml", xml), [&](std::string_view name) {
    return weights.empty() ? nullptr : memory_source(std::string(name), weights);
  });
}

}  // namespace tl::testing
