#include "api/session.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "core/error.h"
#include "formats/lowering.h"
#include "runtime/straight_run.h"

namespace tl {
namespace {

// As many as shape arithmetic follows.
constexpr std::size_t most_known_elements = 1024;

// What a plan was made for.
struct PlanKey {
  std::vector<ValueId> inputs;  // The model's, and then the given values.
  std::vector<TensorType> types;
  std::vector<ValueId> wanted;
  bool capture;
  bool observes;
  bool reference;
  std::uint64_t memory_limit;

  bool operator==(const PlanKey&) const = default;
};

std::span<const ValueId> entry_inputs(const Model& model) {
  if (model.graphs().empty()) fail_unsupported("this file is a table, and has no graph to run");
  return model[model.graphs().front().inputs];
}

// One for each input of the entry graph.
std::vector<Tensor> in_model_order(const Model& model, std::vector<NamedTensor> inputs) {
  std::multimap<std::string_view, Tensor*> unused;
  for (auto& [name, tensor] : inputs) unused.emplace(name, &tensor);
  std::vector<Tensor> tensors;
  for (const ValueId value : entry_inputs(model)) {
    const std::string_view id = model[model[value].id];
    const auto [found, end] = unused.equal_range(id);
    if (found == end) fail_usage("the input ", id, " is missing");
    tensors.push_back(std::move(*found->second));
    unused.erase(found);
  }
  return tensors;
}

// A value that is an input already, or is given twice, keeps its place.
void add_given(std::span<const GivenValue> given, std::vector<ValueId>& values, std::vector<Tensor>& tensors) {
  if (given.empty()) return;
  std::unordered_map<std::uint32_t, std::size_t> places;
  for (std::size_t i = 0; i < values.size(); ++i) places[values[i].index] = i;
  for (const auto& [value, tensor] : given) {
    const auto [place, is_new] = places.emplace(value.index, values.size());
    if (is_new) values.push_back(value);
    tensors.resize(values.size());
    tensors[place->second] = tensor;
  }
}

// The values that can be looked at from outside: those of the entry block, but for the file's constants.
std::vector<Binding> visible_values(const Model& model, const Program& program) {
  const Block& entry = program.blocks.front();
  std::vector<bool> is_in_entry(program.variables.size());
  for (const Var parameter : entry.parameters) is_in_entry[parameter.index] = true;
  for (const Instruction& instruction : entry.instructions) {
    for (const Var output : instruction.outputs) is_in_entry[output.index] = true;
  }
  std::vector<Binding> visible;
  std::vector<bool> is_listed(model.values().size());
  const auto list = [&](Binding binding) {
    if (!is_listed[binding.value.index]) visible.push_back(binding);
    is_listed[binding.value.index] = true;
  };
  for (const auto& [value, variable] : program.bindings) {
    if (!model[value].is_constant && (is_in_entry[variable.index] || program[variable].load)) list({value, variable});
  }
  for (std::size_t i = 0; i < program.outputs.size(); ++i) list({program.outputs[i], entry.results[i]});
  return visible;
}

void add_output(Program& program, Binding binding) {
  program.outputs.push_back(binding.value);
  program.blocks.front().results.push_back(binding.variable);
}

void add_captures(const Model& model, Program& program, std::span<const Binding> visible) {
  std::unordered_set<std::string_view> taken;
  for (const ValueId value : entry_inputs(model)) taken.insert(model[model[value].id]);
  for (const ValueId value : program.outputs) taken.insert(model[model[value].id]);
  for (const Binding& binding : visible) {
    if (taken.insert(model[model[binding.value].id]).second) add_output(program, binding);
  }
}

void keep_only(std::span<const ValueId> wanted, Program& program, std::span<const Binding> visible) {
  std::unordered_map<std::uint32_t, Var> variables;
  for (const auto& [value, variable] : visible) variables[value.index] = variable;
  program.outputs.clear();
  program.blocks.front().results.clear();
  for (const ValueId value : wanted) {
    if (variables.contains(value.index)) add_output(program, {value, variables[value.index]});
  }
  // They would keep the whole graph alive.
  std::erase_if(program.blocks.front().instructions, [](const Instruction& instruction) {
    return std::holds_alternative<prim::Require>(instruction.primitive);
  });
}

bool is_small(const Tensor& tensor) { return tensor.size() <= most_known_elements; }

template <class Action>
auto naming_file(const Model& model, const Action& action) {
  try {
    return action();
  } catch (Error& error) {
    if (!model.files().empty()) error.name_file(model[model.files().front().name]);
    throw;
  }
}

}  // namespace

struct Session::Prepared {
  // Where a lowering needs the elements of an input, such as a list of axes, the plan is made for those elements.
  Program lower(const Document& document, std::span<const Tensor> inputs) {
    std::vector<InputType> types;
    for (std::size_t i = 0; i < inputs.size(); ++i) types.push_back({key.inputs[i], key.types[i]});
    known_inputs.clear();
    try {
      return lower_for_run(document, types);
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::over_limit || std::ranges::none_of(inputs, is_small)) throw;
    }
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (!is_small(inputs[i])) continue;
      types[i].elements = &inputs[i];
      known_inputs.emplace_back(i, inputs[i]);
    }
    return lower_for_run(document, types);
  }

  void plan_for(const Document& document, PlanKey wanted, std::span<const Tensor> inputs) {
    const auto is_unchanged = [&](const auto& known) { return inputs[known.first] == known.second; };
    if (plan && key == wanted && std::ranges::all_of(known_inputs, is_unchanged)) return;
    straight.reset();
    plan.reset();
    key = std::move(wanted);
    const Model& model = document.model;
    Program program = lower(document, inputs);
    runtime::PlanOptions options{key.reference, key.memory_limit,
                                 [&model](NodeId node) { return std::string(model[model[node].id]); }};
    const std::vector<Binding> visible = visible_values(model, program);
    output_count = key.wanted.empty() ? program.outputs.size() : 0;
    if (!key.wanted.empty()) keep_only(key.wanted, program, visible);
    if (key.capture) add_captures(model, program, visible);
    observed_values.clear();
    for (const auto& [value, variable] : key.observes ? std::span(visible) : std::span<const Binding>()) {
      observed_values[variable.index].push_back(value);
      options.observed.push_back(variable);
    }
    plan.emplace(std::move(program), std::move(options));
    if (runtime::StraightRun::serves(*plan, key.types)) straight.emplace(*plan);
  }

  // Whether the straight run serves these as it is, and they are in the model's order. If so, it now reads from them.
  bool bind_again(const Model& model, std::span<const NamedTensor> inputs, const RunOptions& options) {
    if (!straight || !known_inputs.empty() || !options.given.empty() || options.observe || key.observes ||
        options.wanted != key.wanted || options.capture != key.capture || options.reference != key.reference ||
        options.memory_limit != key.memory_limit || key.inputs.size() != entry_inputs(model).size() ||
        key.inputs.size() != inputs.size()) {
      return false;
    }
    for (std::size_t i = 0; i < key.inputs.size(); ++i) {
      const auto& [name, tensor] = inputs[i];
      if (name != model[model[key.inputs[i]].id]) return false;
      if (tensor.dtype() != key.types[i].dtype || tensor.shape() != key.types[i].shape) return false;
      straight->read_from(i, tensor);
    }
    return true;
  }

  RunResult run(const Document& document, std::vector<Tensor> inputs, const RunOptions& options) {
    const Model& model = document.model;
    PlanKey wanted{.inputs = {entry_inputs(model).begin(), entry_inputs(model).end()},
                   .wanted = options.wanted,
                   .capture = options.capture,
                   .observes = static_cast<bool>(options.observe),
                   .reference = options.reference,
                   .memory_limit = options.memory_limit};
    add_given(options.given, wanted.inputs, inputs);
    for (const Tensor& input : inputs) wanted.types.push_back(input.type());
    plan_for(document, std::move(wanted), inputs);

    RunResult result;
    for (std::size_t i = 0; straight && i < inputs.size(); ++i) straight->read_from(i, inputs[i]);
    run_planned(model, straight ? std::vector<Tensor>() : std::move(inputs), options, result);
    return result;
  }

  // A straight run has its inputs already. What `result` holds is used again.
  void run_planned(const Model& model, std::vector<Tensor> inputs, const RunOptions& options, RunResult& result) {
    const runtime::Arena& arena = plan->arena.value();
    result.memory = {arena.value_bytes(), arena.live_bytes(), arena.scratch_bytes()};
    runtime::RunControl control{options.loop_limit, options.progress, [&](Var variable, const Tensor& tensor) {
                                  for (const ValueId value : observed_values[variable.index])
                                    options.observe(value, tensor);
                                }};
    result.node_milliseconds.assign(options.times_nodes ? model.nodes().size() : 0, 0);
    if (options.times_nodes) {
      control.note_time = [&](NodeId node, double milliseconds) {
        if (node) result.node_milliseconds[node.index] += milliseconds;
      };
    }
    const std::vector<ValueId>& values = plan->program.outputs;
    result.outputs.resize(output_count);
    result.captured.resize(values.size() - output_count);
    const auto output = [&](std::size_t i) -> NamedTensor& {
      return i < output_count ? result.outputs[i] : result.captured[i - output_count];
    };
    for (std::size_t i = 0; i < values.size(); ++i) {
      output(i).name = model[model[values[i]].id];
      if (straight) straight->write_to(i, output(i).tensor);
    }

    const bool is_whole = options.wanted.empty() && !options.repeats;
    runtime::State next_state = is_whole ? state : earlier_state;
    const auto start = std::chrono::steady_clock::now();
    if (straight) {
      straight->run(control);
    } else {
      std::vector<Tensor> tensors = runtime::execute(*plan, std::move(inputs), next_state, control);
      for (std::size_t i = 0; i < tensors.size(); ++i) output(i).tensor = std::move(tensors[i]);
    }
    result.milliseconds = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    if (is_whole) earlier_state = std::exchange(state, std::move(next_state));
  }

  PlanKey key{};
  std::vector<std::pair<std::size_t, Tensor>> known_inputs;
  std::optional<runtime::Plan> plan;
  std::optional<runtime::StraightRun> straight;
  std::size_t output_count = 0;
  std::unordered_map<std::uint32_t, std::vector<ValueId>> observed_values;  // By variable.
  runtime::State state;
  runtime::State earlier_state;
};

Session::Session(const Document& document) : document_(&document), prepared_(std::make_unique<Prepared>()) {}
Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;
Session::~Session() = default;

RunResult Session::run(std::vector<NamedTensor> inputs, const RunOptions& options) {
  const Model& model = document_->model;
  return naming_file(model,
                     [&] { return prepared_->run(*document_, in_model_order(model, std::move(inputs)), options); });
}

void Session::run_into(RunResult& result, std::span<const NamedTensor> inputs, const RunOptions& options) {
  const Model& model = document_->model;
  if (prepared_->bind_again(model, inputs, options)) {
    naming_file(model, [&] { prepared_->run_planned(model, {}, options, result); });
  } else {
    result = run({inputs.begin(), inputs.end()}, options);
  }
}

void Session::reset() {
  prepared_->state.clear();
  prepared_->earlier_state.clear();
}

}  // namespace tl
