#include "api/shapes.h"

#include <algorithm>
#include <set>
#include <utility>

#include "formats/lowering.h"

namespace tl {
namespace {

std::span<const ValueId> first_inputs(const Model& model) {
  return model.graphs().empty() ? std::span<const ValueId>() : model[model.graphs().front().inputs];
}

InputType sized_input(const Document& document, const NamedShape& size) {
  const ValueId input = input_named(document.model, size.name);
  if (!input) fail_usage("the model has no input named ", size.name);
  TensorType type = stated_type(document, input);
  if (!type.shape) return {input, {type.dtype, size.shape}};
  if (!are_compatible(*type.shape, size.shape)) {
    fail_usage("input ", size.name, " has the shape ", shape_text(*type.shape), ", not ", shape_text(size.shape));
  }
  std::ranges::transform(*type.shape, size.shape, type.shape->begin(), std::ranges::max);
  return {input, type};
}

// Adds the size that the file suggests for each open input that the user did not size. Returns whether there was one.
bool add_default_sizes(const Document& document, std::vector<InputType>& types) {
  const Model& model = document.model;
  std::set<ValueId> sized;
  for (const InputType& type : types) sized.insert(type.value);
  const std::size_t given = types.size();
  for (const ValueId input : first_inputs(model)) {
    const Attributes annotations = model[model[input].annotations];
    const Literal* sizes = find_attribute(annotations, "default shape");
    if (!sizes || sized.contains(input)) continue;
    Shape shape;
    for (const Literal& size : sizes->items) shape.push_back(size.integer);
    if (is_static(shape)) types.push_back({input, {model[input].dtype, std::move(shape)}});
  }
  return types.size() > given;
}

void set_type(Model& model, ValueId id, const TensorType& type) {
  if (type.shape && model.type_of(id).shape != type.shape) model.set_shape(model[id], *type.shape);
  model[id].dtype = type.dtype;
  model[id].has_rank = type.shape.has_value();
  if (!type.shape) model[id].shape = {};
}

void restore_stated_types(Document& document) {
  for (const auto& [index, type] : std::exchange(document.types_before_inference, {})) {
    set_type(document.model, {index}, type);
    document.model[ValueId{index}].is_inferred = false;
  }
}

// What the file states, completed by what was inferred.
TensorType completed(const Value& value, TensorType type, const TensorType& inferred) {
  if (type.dtype == DType::unknown && value.type_name.empty()) type.dtype = inferred.dtype;
  if (!type.shape) type.shape = inferred.shape;
  if (inferred.shape && are_compatible(*type.shape, *inferred.shape)) {
    std::ranges::transform(*type.shape, *inferred.shape, type.shape->begin(), std::ranges::max);
  }
  return type;
}

void fill_types(Document& document, const Program& program) {
  Model& model = document.model;
  // A subgraph that is used twice may have other shapes each time; then the file's word stands.
  std::vector<const TensorType*> inferred(model.values().size());
  const TensorType conflicting;
  for (const auto& [value, variable] : program.bindings) {
    const TensorType*& type = inferred[value.index];
    type = type == nullptr || *type == program[variable].type ? &program[variable].type : &conflicting;
  }
  for (std::uint32_t index = 0; index < inferred.size(); ++index) {
    const ValueId id{index};
    if (inferred[index] == nullptr || model[id].is_constant) continue;
    const TensorType stated = model.type_of(id);
    const TensorType type = completed(model[id], stated, *inferred[index]);
    if (type == stated) continue;
    document.types_before_inference.emplace(index, stated);
    set_type(model, id, type);
    model[id].is_inferred = true;
  }
}

void report(Model& model, const std::vector<LoweringProblem>& problems) {
  std::set<std::pair<NodeId, std::string>> reported;
  for (const Diagnostic& diagnostic : model.diagnostics()) reported.emplace(diagnostic.node, model[diagnostic.message]);
  for (const LoweringProblem& problem : problems) {
    if (problem.kind != ErrorKind::invalid || !reported.emplace(problem.node, problem.cause).second) continue;
    model.report(problem.severity, problem.node, problem.cause);
  }
}

}  // namespace

ValueId input_named(const Model& model, std::string_view name) {
  const auto inputs = first_inputs(model);
  const auto is_name = [&](Text text) { return model[text] == name; };
  for (const ValueId input : inputs) {
    if (is_name(model[input].id)) return input;
  }
  for (const ValueId input : inputs) {
    if (is_name(model[input].name) || std::ranges::any_of(model[model[input].aliases], is_name)) return input;
  }
  for (const Node& node : model.nodes()) {
    if (node.role != NodeRole::input || !is_name(node.name)) continue;
    for (const Port& port : model[node.outputs]) {
      if (std::ranges::contains(inputs, port.value)) return port.value;
    }
  }
  return {};
}

Program infer_shapes(Document& document, std::span<const NamedShape> input_sizes) {
  std::vector<InputType> input_types;
  for (const NamedShape& size : input_sizes) input_types.push_back(sized_input(document, size));
  restore_stated_types(document);
  LoweredModel lowered = lower_for_shapes(document, input_types);
  fill_types(document, lowered.program);
  report(document.model, lowered.problems);
  if (!add_default_sizes(document, input_types)) return std::move(lowered.program);
  // A default can be a mere placeholder, such as an image of one pixel that the first convolution does not fit.
  LoweredModel sized = lower_for_shapes(document, input_types);
  return std::move(sized.problems.size() > lowered.problems.size() ? lowered.program : sized.program);
}

}  // namespace tl
