#include "viewer/message/view_names.h"

#include "core/text.h"

namespace tl {

std::string key_of(const Model& model, GraphId graph) {
  const std::string_view name = model[model[graph].name];
  const bool is_usable = !name.empty() && printable(name) == name && graph_with_key(model, name) == graph;
  return is_usable ? std::string(name) : concat(graph.index);
}

GraphId graph_with_key(const Model& model, std::string_view key) {
  const auto count = static_cast<std::uint32_t>(model.graphs().size());
  for (GraphId graph{0}; graph.index < count && !key.empty(); ++graph.index) {
    if (model[model[graph].name] == key) return graph;
  }
  const std::int64_t position = parse_integer(key).value_or(0);
  return {position >= 0 && position < count ? static_cast<std::uint32_t>(position) : 0};
}

ValueId find_value(const Model& model, GraphId graph, std::string_view id) {
  const auto is_it = [&](ValueId value) { return value && model[model[value].id] == id; };
  for (const ValueId input : model[model[graph].inputs]) {
    if (is_it(input)) return input;
  }
  for (const NodeId node : model[model[graph].nodes]) {
    for (const Range<Port> ports : {model[node].inputs, model[node].outputs}) {
      for (const Port& port : model[ports]) {
        if (is_it(port.value)) return port.value;
      }
    }
  }
  return {};
}

}  // namespace tl
