#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/text.h"
#include "scene/scene.h"

namespace tl::testing {

// A one-graph model, written by names. A node's output has the node's name; every value is float32 1×8×4×4.
class Sketch {
 public:
  Model model;

  ValueId value(const std::string& name) {
    const auto [entry, is_new] = values_.try_emplace(name);
    if (is_new) {
      Value record{.name = model.add_text(name), .dtype = DType::float32};
      model.set_shape(record, Shape{1, 8, 4, 4});
      entry->second = model.add(record);
    }
    return entry->second;
  }

  NodeId add(const std::string& name, const std::string& type, const std::vector<std::string>& inputs,
             Category category = Category::elementwise, GroupId group = {}) {
    std::vector<Port> ports;
    for (const std::string& input : inputs) ports.push_back({.value = value(input)});
    return nodes_.emplace_back(model.add(Node{.name = model.add_text(name),
                                              .type = model.add_text(type),
                                              .category = category,
                                              .inputs = model.add_range(ports),
                                              .outputs = model.add_range(std::vector<Port>{{.value = value(name)}}),
                                              .group = group}));
  }

  NodeId add_constant(const std::string& name) {
    const NodeId node = add(name, "Const", {}, Category::constant);
    model[node].role = NodeRole::constant;
    model[value(name)].is_constant = true;
    return node;
  }

  const Model& finish(const std::string& input, const std::string& output) {
    const std::vector<ValueId> inputs = input.empty() ? std::vector<ValueId>() : std::vector{value(input)};
    model.add(Graph{.nodes = model.add_range(nodes_),
                    .inputs = model.add_range(inputs),
                    .outputs = model.add_range(std::vector{value(output)})});
    model.finish();
    return model;
  }

 private:
  std::map<std::string, ValueId> values_;
  std::vector<NodeId> nodes_;
};

// "a, b, c", sorted.
inline std::string titles_of(const Scene& scene) {
  std::multiset<std::string_view> titles;
  for (const Box& box : scene.boxes) titles.insert(scene[box.title]);
  return join(titles, ", ");
}

}  // namespace tl::testing
