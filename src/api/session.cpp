#include "api/session.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <unordered_set>

#include "core/error.h"
#include "formats/lowering.h"
#include "runtime/execute.h"

namespace tl {
namespace {

// What a plan was made for.
struct PlanKey {
  std::vector<TensorType> inputs;
  bool capture;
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
  std::vector<Tensor> tensors;
  for (const ValueId value : entry_inputs(model)) {
    const std::string_view id = model[model[value].id];
    const auto found = std::ranges::find(inputs, id, &NamedTensor::name);
    if (found == inputs.end()) fail_usage("the input ", id, " is missing");
    tensors.push_back(std::move(found->tensor));
    inputs.erase(found);
  }
  return tensors;
}

// Makes every value that the entry block computes a further output.
void add_captures(const Model& model, Program& program) {
  Block& entry = program.blocks.front();
  std::vector<bool> is_in_entry(program.variables.size());
  for (const Var parameter : entry.parameters) is_in_entry[parameter.index] = true;
  for (const Instruction& instruction : entry.instructions) {
    for (const Var output : instruction.outputs) is_in_entry[output.index] = true;
  }
  std::unordered_set<std::string_view> taken;
  for (const ValueId value : program.inputs) taken.insert(model[model[value].id]);
  for (const ValueId value : program.outputs) taken.insert(model[model[value].id]);
  for (const auto& [value, variable] : program.bindings) {
    if (model[value].is_constant || !(is_in_entry[variable.index] || program[variable].load)) continue;
    if (!taken.insert(model[model[value].id]).second) continue;
    program.outputs.push_back(value);
    entry.results.push_back(variable);
  }
}

}  // namespace

struct Session::Prepared {
  void plan_for(const Document& document, PlanKey wanted) {
    if (plan && key == wanted) return;
    plan.reset();
    const Model& model = document.model;
    std::vector<InputType> types;
    for (const ValueId value : entry_inputs(model)) types.push_back({value, wanted.inputs[types.size()]});
    Program program = lower_for_run(document, types);
    output_count = program.outputs.size();
    if (wanted.capture) add_captures(model, program);
    plan.emplace(std::move(program), runtime::PlanOptions{wanted.reference, wanted.memory_limit, [&model](NodeId node) {
                                                            return std::string(model[model[node].id]);
                                                          }});
    key = std::move(wanted);
  }

  RunResult run(const Document& document, std::vector<Tensor> inputs, const RunOptions& options) {
    PlanKey wanted{{}, options.capture, options.reference, options.memory_limit};
    for (const Tensor& input : inputs) wanted.inputs.push_back(input.type());
    plan_for(document, std::move(wanted));

    const auto start = std::chrono::steady_clock::now();
    std::vector<Tensor> tensors =
        runtime::execute(*plan, std::move(inputs), state, {options.loop_limit, options.progress});
    const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;

    RunResult result{.milliseconds = taken.count()};
    const Model& model = document.model;
    for (std::size_t i = 0; i < tensors.size(); ++i) {
      const std::string_view id = model[model[plan->program.outputs[i]].id];
      (i < output_count ? result.outputs : result.captured).push_back({std::string(id), std::move(tensors[i])});
    }
    return result;
  }

  PlanKey key{};
  std::optional<runtime::Plan> plan;
  std::size_t output_count = 0;
  runtime::State state;
};

Session::Session(const Document& document) : document_(&document), prepared_(std::make_unique<Prepared>()) {}
Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;
Session::~Session() = default;

RunResult Session::run(std::vector<NamedTensor> inputs, const RunOptions& options) {
  const Model& model = document_->model;
  try {
    return prepared_->run(*document_, in_model_order(model, std::move(inputs)), options);
  } catch (Error& error) {
    if (!model.files().empty()) error.name_file(model[model.files().front().name]);
    throw;
  }
}

void Session::reset() { prepared_->state.clear(); }

}  // namespace tl
