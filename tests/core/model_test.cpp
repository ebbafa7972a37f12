#include "core/model.h"

#include "core/graph_order.h"
#include "core/quantization.h"
#include "support/testing.h"

namespace tl {
namespace {

struct Step {
  std::string_view name;
  std::uint32_t input;
  std::uint32_t output;
};

Model model_of(const std::vector<std::string_view>& value_names, const std::vector<Step>& steps) {
  Model model;
  for (const std::string_view name : value_names) model.add(Value{.name = model.add_text(name)});
  std::vector<NodeId> nodes;
  nodes.reserve(steps.size());
  for (const Step& step : steps) {
    nodes.push_back(model.add(Node{.name = model.add_text(step.name),
                                   .type = model.add_text("Relu"),
                                   .inputs = model.add_range<Port>({{.value = {step.input}}}),
                                   .outputs = model.add_range<Port>({{.value = {step.output}}})}));
  }
  model.add(Graph{.nodes = model.add_range(nodes)});
  model.finish();
  return model;
}

TEST_CASE("a node's id is its name, else its output's, with a suffix where that is taken") {
  const Model model = model_of({"x", "y", "z", "z", ""}, {{"a", 0, 1}, {"", 1, 2}, {"a", 2, 3}, {"a#2", 3, 4}});
  std::vector<std::string_view> ids;
  for (const Node& node : model.nodes()) ids.push_back(model[node.id]);
  for (const Value& value : model.values()) ids.push_back(model[value.id]);
  CHECK(join(ids, " ") == "a z a#3 a#2 x y z z#2 a#2");
}

TEST_CASE("a long text that many nodes share is not copied into all of their ids") {
  Model model;
  const Text type = model.add_text(std::string(1'000'000, 'a'));
  for (int count = 0; count < 100'000; ++count) model.add(Node{.type = type});
  CHECK_FAILS(model.finish(), "over-limit", "repeated names");
}

TEST_CASE("nodes are sorted by dependency, and a cycle is set apart") {
  const Model model =
      model_of({"a", "b", "c", "d", "e"}, {{"second", 1, 2}, {"first", 0, 1}, {"p", 3, 4}, {"q", 4, 3}});
  const GraphOrder order = order_of(model, GraphId{0});
  CHECK(order.sorted == std::vector<NodeId>{{1}, {0}});
  CHECK(order.cyclic == std::vector<NodeId>{{2}, {3}});
}

TEST_CASE("state that is read and later written is no cycle") {
  Model model = model_of({"state", "old"}, {{"read", 0, 1}, {"write", 1, 0}});
  model[ValueId{0}].is_state = true;
  CHECK(order_of(model, GraphId{0}).sorted == std::vector<NodeId>{{0}, {1}});
}

TEST_CASE("a model crosses over as one buffer, with its attributes") {
  const Attributes attributes{
      {"pads", Literal::of_integers(Shape{0, -1})},
      {"alpha", Literal::of_float32(0.1F), true},
      {"info", Literal::of_map({{"mode", Literal::of_symbol("SAME", 1)}})},
  };
  Model model = model_of({"x", "y"}, {{"relu", 0, 1}});
  model[NodeId{0}].attributes = model.add_attributes(attributes);
  const Model copy = Model::deserialize(model.serialize());
  CHECK(copy[copy[copy.find_node("relu")].attributes] == attributes);
  CHECK(literal_text(Literal::of_map(attributes)) == "{pads: [0, -1], alpha: 0.1, info: {mode: SAME}}");
}

TEST_CASE("each channel is dequantised with its own scale and zero point") {
  Model model;
  const Quantization quantization{
      .scales = model.add_range<double>({0.5, 2}), .zero_points = model.add_range<std::int64_t>({10, 0}), .axis = 1};
  const Tensor stored = Tensor::of_integers(DType::int8, {2, 2}, {14, 1, 8, -3});
  CHECK(dequantized(model, quantization, stored).to_reals() == std::vector<double>{2, 2, -1, -6});
}

}  // namespace
}  // namespace tl
