#include "formats/onnx/layouts.h"

namespace tl::onnx {
namespace {

constexpr std::uint32_t image_rank = 4;

bool takes_image(const Model& model, const Node& node, Category category) {
  if (category != Category::convolution && category != Category::pooling) return false;
  const Attributes attributes = model[node.attributes];
  if (const Literal* kernel = find_attribute(attributes, "kernel_shape")) return kernel->items.size() == 2;
  for (const Port& port : model[node.inputs]) {
    if (port.value && model[port.value].shape.count == image_rank) return true;
  }
  return false;
}

bool keeps_axes(std::string_view type, Category category) {
  return category == Category::elementwise || category == Category::activation || category == Category::normalization ||
         category == Category::quantization || category == Category::pooling || type == "Concat" || type == "Pad" ||
         type == "Resize" || type == "Identity";
}

// The one input that is computed; none if there are several, which might be broadcast against one another.
ValueId only_computed_input(const Model& model, const Node& node) {
  ValueId found;
  for (const Port& port : model[node.inputs]) {
    if (!port.value || model[port.value].is_constant) continue;
    if (found) return {};
    found = port.value;
  }
  return found;
}

}  // namespace

void mark_layouts(Document& document) {
  Model& model = document.model;
  const Text layout = model.add_text("NCHW");
  const auto mark = [&](ValueId id) {
    if (!id) return;
    Value& value = model[id];
    if (!value.is_constant && (!value.has_rank || value.shape.count == image_rank)) value.layout = layout;
  };
  const auto first_of = [&](Range<Port> ports) { return ports.empty() ? ValueId{} : model[ports].front().value; };
  const auto is_marked = [&](ValueId id) { return id && !model[id].layout.empty(); };

  std::vector<const Node*> steps;
  for (const Node& node : model.nodes()) {
    const OperatorDefinition* definition = document.definition_of(node);
    if (definition == nullptr) continue;
    if (takes_image(model, node, definition->category)) {
      mark(first_of(node.inputs));
      mark(first_of(node.outputs));
    } else if (keeps_axes(definition->name, definition->category)) {
      steps.push_back(&node);
      if (is_marked(first_of(node.inputs))) mark(first_of(node.outputs));
    }
  }
  for (; !steps.empty(); steps.pop_back()) {
    if (is_marked(first_of(steps.back()->outputs))) mark(only_computed_input(model, *steps.back()));
  }
}

}  // namespace tl::onnx
