// Small models, written a node at a time.
#pragma once

#include <map>
#include <string>

#include "core/literal_json.h"
#include "core/model.h"
#include "core/text.h"

namespace tl::testing {

class Sketch {
 public:
  Model model;

  // A float32 value, made at its first mention.
  ValueId value(std::string_view name) {
    ValueId& id = values_[std::string(name)];
    if (!id) id = model.add(Value{.name = model.add_text(name), .dtype = DType::float32});
    return id;
  }

  Value& constant(std::string_view name, DType dtype, const Shape& shape, Constant place = {}) {
    Value& record = model[value(name)];
    record.dtype = dtype;
    record.is_constant = true;
    record.constant = place;
    model.set_shape(record, shape);
    return record;
  }

  // node("Add", "x, y", "z"). An input named "-" is left out, and the attributes are JSON.
  void node(std::string_view type, std::string_view inputs, std::string_view outputs,
            std::string_view attributes = "{}", std::string_view version = "") {
    nodes_.push_back(model.add(Node{.type = model.add_text(type),
                                    .version = model.add_text(version),
                                    .inputs = ports(inputs),
                                    .outputs = ports(outputs),
                                    .attributes = model.add_attributes(parse_json(attributes).fields)}));
  }

  // The graph's one input is x.
  Model& finish(std::string_view output = "x") {
    model.add(Graph{.nodes = model.add_range(nodes_),
                    .inputs = model.add_range<ValueId>({value("x")}),
                    .outputs = model.add_range<ValueId>({value(output)})});
    model.finish();
    return model;
  }

 private:
  Range<Port> ports(std::string_view names) {
    std::vector<Port> ports;
    for (const std::string_view name : split(names, ','))
      ports.push_back({.value = name == "-" ? ValueId{} : value(name)});
    return model.add_range(ports);
  }

  std::map<std::string, ValueId> values_;
  std::vector<NodeId> nodes_;
};

}  // namespace tl::testing
