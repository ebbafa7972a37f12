#include "formats/lowering.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/graph_order.h"
#include "core/limits.h"
#include "formats/format.h"

namespace tl {
namespace {

// Subgraphs are written out wherever they are used, and a loop's again if its shapes change. Nested, that can double
// with each level.
constexpr std::uint64_t most_copies_of_model = 32;
constexpr std::uint64_t spare_nested_nodes = 100'000;

std::uint64_t weight_of(const Node& node) {
  constexpr std::uint64_t ports_like_a_node = 8;
  return 1 + ((std::uint64_t{node.inputs.count} + node.outputs.count) / ports_like_a_node);
}

std::uint64_t most_nested_weight_of(const Model& model) {
  std::uint64_t weight = 0;
  for (const Node& node : model.nodes()) weight += weight_of(node);
  return (most_copies_of_model * weight) + spare_nested_nodes;
}

bool is_complete(const TensorType& type) { return type.dtype != DType::unknown && type.is_static(); }

}  // namespace

struct Lowering::State {
  const Document& document;
  LoweringPurpose purpose;
  std::span<const InputType> input_types;
  const Model& model = document.model;
  Builder b;
  LoweringRules rules;
  std::vector<LoweringProblem> problems;
  std::vector<ValueId> inputs;
  Vars results;

  // For each value.
  Vars bound = Vars(model.values().size());
  Vars replacements = Vars(model.values().size());
  Vars constants = Vars(model.values().size());
  std::vector<bool> is_spoiled = std::vector<bool>(model.values().size());   // It comes after a node that failed.
  std::vector<bool> is_left_out = std::vector<bool>(model.values().size());  // An input that a call did not give.

  std::vector<Binding> undo;
  std::uint32_t depth = 0;
  std::uint64_t most_nested_weight = most_nested_weight_of(model);
  // In a trial both are the first lowering's `trial_weight`.
  std::shared_ptr<std::uint64_t> nested_weight = std::make_shared<std::uint64_t>();
  std::shared_ptr<std::uint64_t> trial_weight = std::make_shared<std::uint64_t>();
  std::vector<bool> has_problem = std::vector<bool>(model.nodes().size());

  void report(NodeId node, ErrorKind kind, Severity severity, std::string cause) {
    if (node && has_problem[node.index]) return;
    if (node && severity == Severity::error) has_problem[node.index] = true;
    problems.push_back({kind, severity, node, std::move(cause)});
  }

  Var constant_of(ValueId value) {
    const TensorType type{model[value].dtype, stated_type(document, value).shape.value_or(Shape{})};
    const bool is_opening = purpose == LoweringPurpose::shapes;
    if (type.dtype == DType::unknown && !is_opening) {
      fail_unsupported("the element type ", model[model[value].type_name], " is not known");
    }
    return b.lazy_constant(type, [&document = document, value, type, is_opening] {
      Tensor tensor;
      try {
        tensor = document.format->read_constant(document, value);
      } catch (const Error& error) {
        // A missing weight file is reported once, and not by each node that would read it.
        if (is_opening) throw NotKnown(error.cause());
        throw;
      }
      if (tensor.dtype() != type.dtype) tensor = tensor.converted(type.dtype);
      tensor.reshape(*type.shape);
      return tensor;
    });
  }

  void compare_with_stated(NodeId node, ValueId value, Var x) {
    const TensorType stated = stated_type(document, value);
    const TensorType inferred = b.type(x);
    const bool shapes_differ = stated.shape && inferred.shape && !are_compatible(*stated.shape, *inferred.shape);
    const bool dtypes_differ =
        stated.dtype != DType::unknown && inferred.dtype != DType::unknown && stated.dtype != inferred.dtype;
    if (shapes_differ || (dtypes_differ && rules.stated_types_are_binding)) {
      std::string cause = concat("output ", model[model[value].id], " is stated as ", type_text(stated),
                                 ", but its inputs make it ", type_text(inferred));
      if (rules.stated_types_are_binding) fail(ErrorKind::invalid, std::move(cause));
      report(node, ErrorKind::invalid, Severity::warning, std::move(cause));
    } else if (purpose == LoweringPurpose::shapes) {
      b.refine(x, stated);
    }
  }

  // Whether a failure may be only the echo of an earlier one.
  bool lacks_facts(const Node& node) const {
    return std::ranges::any_of(model[node.inputs], [&](const Port& port) {
      const Var x = port.value ? bound[port.value.index] : Var{};
      return x && is_spoiled[port.value.index] && !is_complete(b.type(x));
    });
  }

  void spoil(Lowering& lowering, const Node& node) {
    for (const Port& port : model[node.outputs]) {
      if (!port.value) continue;
      lowering.bind(port.value, b.unknown(stated_type(document, port.value)));
      is_spoiled[port.value.index] = true;
    }
  }
};

TensorType stated_type(const Document& document, ValueId value) {
  if (!document.model[value].is_inferred) return document.model.type_of(value);
  const auto found = document.types_before_inference.find(value.index);
  return found == document.types_before_inference.end() ? document.model.type_of(value) : found->second;
}

Lowering::Lowering(const Document& document, LoweringPurpose purpose, std::span<const InputType> input_types)
    : state_(new State{.document = document, .purpose = purpose, .input_types = input_types}) {}

Lowering::Lowering(Trial /*trial*/, Lowering& parent) : Lowering(parent.document(), LoweringPurpose::shapes, {}) {
  state_->nested_weight = state_->trial_weight = parent.state_->trial_weight;
}

Lowering::~Lowering() = default;

const Document& Lowering::document() const { return state_->document; }

LoweringPurpose Lowering::purpose() const { return state_->purpose; }

Builder& Lowering::builder() { return state_->b; }

void Lowering::lower_model(LoweringRules rules) {
  begin(std::move(rules));
  lower_nodes(GraphId{0});
  const Model& model = state_->model;
  Vars results;
  for (const ValueId output : model[model[GraphId{0}].outputs]) results.push_back(variable_of(output));
  end(std::move(results));
}

Vars Lowering::lower_graph(GraphId graph, const Vars& inputs) {
  const Model& model = state_->model;
  const auto parameters = model[model[graph].inputs];
  if (parameters.size() != inputs.size()) {
    fail_invalid("the graph ", model[model[graph].name], " takes ", counted(parameters.size(), "input"), ", not ",
                 inputs.size());
  }
  return in_scope([&] {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (!parameters[i]) fail_invalid("a value is missing");
      state_->is_left_out[parameters[i].index] = !inputs[i];
      if (inputs[i]) bind(parameters[i], inputs[i]);
    }
    lower_nodes(graph);
    Vars results;
    for (const ValueId output : model[model[graph].outputs]) {
      results.push_back(variable_of(output));
      if (!results.back()) fail_invalid("the result ", model[model[output].id], " is an input that was left out");
    }
    return results;
  });
}

void Lowering::begin(LoweringRules rules) {
  State& state = *state_;
  if (state.model.graphs().empty()) fail_unsupported("the model holds no graph to run");
  state.rules = std::move(rules);
  const auto add_input = [&](const InputType& input) {
    state.inputs.push_back(input.value);
    const Var parameter = state.b.parameter(input.type);
    return input.elements ? state.b.constant(*input.elements) : parameter;
  };
  std::unordered_map<std::uint32_t, const InputType*> given;
  for (const InputType& input : state.input_types) given[input.value.index] = &input;
  for (const ValueId input : state.model[state.model[GraphId{0}].inputs]) {
    const auto found = given.find(input.index);
    bind(input,
         add_input(found != given.end() ? *found->second : InputType{input, stated_type(state.document, input)}));
  }
  for (const InputType& input : state.input_types) {
    if (!state.bound[input.value.index]) state.replacements[input.value.index] = add_input(input);
  }
}

void Lowering::lower_nodes(GraphId graph) {
  State& state = *state_;
  const GraphOrder order = order_of(state.model, graph);
  for (const NodeId node : order.sorted) {
    if (state.model[node].role == NodeRole::operation) lower_node(node, state.rules.lower_node);
  }
  for (const NodeId node : order.cyclic) state.spoil(*this, state.model[node]);
  // The checks report a cycle when a file is opened.
  if (!order.cyclic.empty() && state.purpose == LoweringPurpose::run) {
    state.report(order.cyclic.front(), ErrorKind::invalid, Severity::error, "it is on a cycle, or fed by one");
  }
}

void Lowering::lower_node(NodeId id, const std::function<void(NodeLowering&)>& lower) {
  State& state = *state_;
  const Node& node = state.model[id];
  const auto outputs = state.model[node.outputs];
  if (state.depth > 0) {
    *state.nested_weight += weight_of(node);
    if (*state.nested_weight > state.most_nested_weight)
      fail_over_limit("its subgraphs, written out, are more than ", most_copies_of_model, " times the model");
  }
  const bool follows_failure = std::ranges::any_of(
      state.model[node.inputs], [&](const Port& port) { return port.value && state.is_spoiled[port.value.index]; });
  const NodeId outer = state.b.exchange_node(id);
  try {
    NodeLowering context(*this, id);
    lower(context);
    if (state.purpose == LoweringPurpose::run) context.require_all_read();
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const ValueId value = outputs[i].value;
      if (!value) continue;
      if (!context.outputs_[i]) fail_unsupported("output ", i, " of ", context.type(), " is not supported");
      state.compare_with_stated(id, value, context.outputs_[i]);
      bind(value, context.outputs_[i]);
      state.is_spoiled[value.index] = follows_failure;
    }
  } catch (const NotKnown& error) {
    if (!follows_failure)
      state.report(id, error.kind(), Severity::error, concat(state.model[node.type], ": ", error.cause()));
    state.spoil(*this, node);
  } catch (const Error& error) {
    // A limit concerns the whole nest, so the outermost node reports it.
    if (error.kind() == ErrorKind::over_limit && state.depth > 0) throw;
    if (error.kind() == ErrorKind::unsupported || !state.lacks_facts(node)) {
      state.report(id, error.kind(), Severity::error, error.cause());
    }
    state.spoil(*this, node);
  }
  state.b.exchange_node(outer);
}

Var Lowering::variable_of(ValueId value) {
  State& state = *state_;
  if (!value) fail_invalid("a value is missing");
  if (state.is_left_out[value.index]) return {};
  if (const Var x = state.replacements[value.index]) return x;
  if (const Var x = state.bound[value.index]) return x;
  if (const Var x = state.rules.lower_free_value ? state.rules.lower_free_value(value) : Var{}) return x;
  if (!state.model[value].is_constant) {
    // The checks report this when a file is opened.
    if (state.purpose == LoweringPurpose::shapes) return state.b.unknown(stated_type(state.document, value));
    fail_invalid("nothing produces ", state.model[state.model[value].id]);
  }
  Var& constant = state.constants[value.index];
  if (!constant) constant = state.constant_of(value);
  return constant;
}

void Lowering::bind(ValueId value, Var x) {
  if (!value || !x) fail_invalid("a value is missing");
  const Var earlier = std::exchange(state_->bound[value.index], x);
  if (state_->depth > 0) state_->undo.push_back({value, earlier});
  state_->b.bind(value, x);
}

Vars Lowering::in_scope(const std::function<Vars()>& write) {
  struct Scope {
    State& state;
    std::size_t undo_size = state.undo.size();

    ~Scope() {
      for (; state.undo.size() > undo_size; state.undo.pop_back()) {
        state.bound[state.undo.back().value.index] = state.undo.back().variable;
      }
      --state.depth;
    }
  };
  const Scope scope{*state_};
  if (++state_->depth > limits::nesting) fail_over_limit("subgraphs are nested more than ", limits::nesting, " deep");
  return write();
}

void Lowering::end(Vars results) { state_->results = std::move(results); }

LoweredModel Lowering::finish() {
  const Model& model = state_->model;
  LoweredModel lowered{state_->b.finish(std::move(state_->results)), std::move(state_->problems)};
  if (!model.graphs().empty()) {
    const Graph& entry = model.graphs().front();
    lowered.program.inputs = std::move(state_->inputs);
    lowered.program.outputs.assign(model[entry.outputs].begin(), model[entry.outputs].end());
  }
  return lowered;
}

}  // namespace tl
