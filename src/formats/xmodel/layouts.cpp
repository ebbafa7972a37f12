#include "formats/xmodel/layouts.h"

#include <algorithm>
#include <array>

#include "core/graph_order.h"

namespace tl::xmodel {
namespace {

constexpr std::uint32_t lowest_rank = 3;
constexpr auto activation_layouts = std::to_array<std::string_view>({"NWC", "NHWC", "NHWDC"});

bool keeps_axes(const OperatorDefinition& definition) {
  using enum Category;
  const Category category = definition.category;
  return category == activation || category == elementwise || category == normalization || category == quantization ||
         category == interface || definition.name.starts_with("concat") || definition.name.starts_with("pad");
}

bool is_spatial(const OperatorDefinition& definition) {
  return definition.category == Category::convolution || definition.category == Category::pooling ||
         definition.name == "resize" || definition.name.ends_with("sample-fix");
}

// The output and the operands named `input` that have its rank.
std::vector<ValueId> activations_of(const Model& model, const Node& node) {
  std::vector<ValueId> values{model[node.outputs].front().value};
  const std::uint32_t rank = model[values.front()].shape.count;
  for (const Port& port : model[node.inputs]) {
    if (port.value && model[port.name] == "input" && model[port.value].shape.count == rank)
      values.push_back(port.value);
  }
  return values;
}

}  // namespace

void mark_layouts(Document& document) {
  Model& model = document.model;
  std::array<Text, activation_layouts.size()> texts;
  for (std::size_t i = 0; i < texts.size(); ++i) texts[i] = model.add_text(activation_layouts[i]);

  const auto mark = [&](NodeId node) {
    const OperatorDefinition* definition = document.definition_of(model[node]);
    if (definition == nullptr) return;
    const std::vector<ValueId> values = activations_of(model, model[node]);
    const std::uint32_t rank = model[values.front()].shape.count;
    if (rank < lowest_rank || rank - lowest_rank >= texts.size()) return;
    const auto is_marked = [&](ValueId value) { return !model[value].layout.empty(); };
    if (!is_spatial(*definition) && !(keeps_axes(*definition) && std::ranges::any_of(values, is_marked))) return;
    for (const ValueId value : values) model[value].layout = texts[rank - lowest_rank];
  };
  const std::vector<NodeId> order = order_of(model, {0}).sorted;
  std::for_each(order.begin(), order.end(), mark);
  std::for_each(order.rbegin(), order.rend(), mark);
}

}  // namespace tl::xmodel
