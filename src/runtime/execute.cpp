#include "runtime/execute.h"

#include <algorithm>

#include "runtime/ops/arrange.h"
#include "runtime/ops/elements.h"

namespace tl::runtime {
namespace {

std::int64_t only_element(const Tensor& tensor, std::string_view what) {
  if (tensor.size() != 1) fail_invalid(what, " must have one element, but is ", type_text(tensor.type()));
  return tensor.integer_at(0);
}

class Run {
 public:
  Run(Plan& plan, const State& state, const RunControl& control)
      : plan_(plan),
        program_(plan.program),
        earlier_state_(state),
        control_(control),
        values_(plan.constants),
        written_state_(program_.states.size()),
        is_observed_(plan.options.observed.empty() ? 0 : program_.variables.size()) {
    for (const Var variable : plan.options.observed) is_observed_[variable.index] = true;
  }

  HeldList run_block(prim::BlockIndex index, HeldList arguments) {
    const Block& block = program_.blocks[index];
    assign(block.parameters, std::move(arguments));
    if (index == 0) observe(plan_.options.observed);
    const NoteTime untimed;
    for (const Step& step : plan_.blocks[index]) {
      run_timed(step, plan_.options.name_node, index == 0 ? control_.note_time : untimed, [&] { run_step(step); });
      observe(step.outputs);
      release(step.last_reads);
      if (index != 0) continue;
      ++steps_done_;
      report_progress();
    }
    HeldList results = values_of(block.results);
    release(block.parameters);
    for (const Step& step : plan_.blocks[index]) release(step.outputs);
    return results;
  }

  void save_state(State& state) const {
    for (std::size_t slot = 0; slot < written_state_.size(); ++slot) {
      if (written_state_[slot]) state[program_.states[slot]] = take(written_state_[slot]);
    }
  }

 private:
  HeldList values_of(const Vars& variables) const {
    HeldList values;
    values.reserve(variables.size());
    for (const Var variable : variables) values.push_back(variable ? values_[variable.index] : nullptr);
    return values;
  }

  void assign(const Vars& variables, HeldList values) {
    for (std::size_t i = 0; i < variables.size(); ++i) values_[variables[i].index] = std::move(values[i]);
  }

  void release(const Vars& variables) {
    for (const Var variable : variables) values_[variable.index].reset();
  }

  void report_progress() const {
    if (control_.progress) control_.progress(steps_done_, plan_.blocks[0].size());
  }

  const std::byte* address_of(Var variable) const {
    if (!variable) return nullptr;
    if (const std::byte* place = plan_.arena->place_of(variable)) return place;
    const HeldTensor& held = *values_[variable.index];
    if (held.type != program_[variable].type) {
      fail_invalid("an operand is ", type_text(held.type), ", not ", type_text(program_[variable].type));
    }
    return held.tensor.bytes().data();
  }

  void run_kernel(const Step& step, Tuned& tuned) {
    for (std::size_t i = 0; i < step.inputs.size(); ++i) tuned.addresses[i] = address_of(step.inputs[i]);
    const Var output = step.outputs[0];
    std::byte* result = plan_.arena->place_of(output);
    if (!result) {
      const TensorType& type = program_[output].type;
      plan_.budget.require_room(tensor_byte_size(type.dtype, *type.shape));
      values_[output.index] = hold(plan_.budget, zeros(type));
      result = values_[output.index]->tensor.bytes().data();
    }
    tuned.kernel->run(tuned.addresses, result, plan_.arena->scratch());
  }

  void run_step(const Step& step) {
    if (step.tuned) return run_kernel(step, *step.tuned);
    HeldList operands = values_of(step.inputs);
    if (is_pure(step.instruction->primitive)) {
      // Letting go first is what allows a kernel to work in place.
      release(step.last_reads);
      assign(step.outputs, evaluate_step(step, operands, plan_.budget, plan_.options.reference));
    } else {
      assign(step.outputs, run_control(step, std::move(operands)));
    }
  }

  void observe(const Vars& variables) {
    if (is_observed_.empty()) return;
    for (const Var variable : variables) {
      if (!is_observed_[variable.index] || !values_[variable.index]) continue;
      is_observed_[variable.index] = false;
      control_.observe(variable, values_[variable.index]->tensor);
    }
  }

  HeldList run_control(const Step& step, HeldList operands) {
    const Primitive& primitive = step.instruction->primitive;
    if (const auto* branch = std::get_if<prim::Branch>(&primitive)) return run_branch(*branch, operands[0]->tensor);
    if (const auto* loop = std::get_if<prim::While>(&primitive)) return run_loop(*loop, step, std::move(operands));
    if (const auto* read = std::get_if<prim::ReadState>(&primitive)) {
      return {read_state(read->slot, program_[step.outputs[0]].type, operands.empty() ? nullptr : operands[0])};
    }
    if (const auto* write = std::get_if<prim::WriteState>(&primitive)) written_state_[write->slot] = operands[0];
    if (const auto* requirement = std::get_if<prim::Require>(&primitive)) {
      const auto truths = operands[0]->tensor.bytes();
      if (std::ranges::find(truths, std::byte{0}) != truths.end()) fail(requirement->kind, requirement->message);
    }
    return {};
  }

  HeldList run_branch(const prim::Branch& branch, const Tensor& selector) {
    const std::int64_t chosen = only_element(selector, "the condition of a branch");
    if (chosen < 0 || std::cmp_greater_equal(chosen, branch.blocks.size())) {
      fail_unpredictable("there is no branch ", chosen, " among ", branch.blocks.size());
    }
    return run_block(branch.blocks[static_cast<std::size_t>(chosen)], {});
  }

  HeldList run_loop(const prim::While& loop, const Step& step, HeldList carried) {
    const std::size_t carried_count = carried.size();
    std::vector<HeldList> scans(loop.scans.size());
    while (only_element(run_block(loop.condition, carried)[0]->tensor, "the condition of a loop") != 0) {
      if (++loop_steps_ > control_.loop_limit) {
        fail_over_limit("loops took more than the limit of ", counted(control_.loop_limit, "step"));
      }
      carried = run_block(loop.body, std::move(carried));
      for (std::size_t i = 0; i < scans.size(); ++i) scans[i].push_back(std::move(carried[carried_count + i]));
      carried.resize(carried_count);
      report_progress();
    }
    for (std::size_t i = 0; i < scans.size(); ++i) {
      const TensorType& type = program_[step.outputs[carried_count + i]].type;
      // Pieces that are one tensor have been counted once.
      std::uint64_t bytes = 0;
      for (const Held& piece : scans[i]) bytes += piece->tensor.bytes().size();
      plan_.budget.require_room(bytes);
      carried.push_back(hold(plan_.budget, scans[i].empty() ? empty_scan(type) : joined_scan(loop.scans[i], scans[i])));
    }
    return carried;
  }

  static Tensor empty_scan(const TensorType& type) {
    Shape shape = type.shape.value_or(Shape{0});
    std::ranges::replace(shape, unknown_dim, 0);
    return {type.dtype, std::move(shape)};
  }

  static Tensor joined_scan(const prim::Scan& scan, const HeldList& pieces) {
    std::vector<const Tensor*> parts;
    for (const Held& piece : pieces) parts.push_back(&piece->tensor);
    if (scan.reverse) std::ranges::reverse(parts);
    return concatenated(parts, static_cast<std::size_t>(scan.axis));
  }

  Held read_state(std::uint32_t slot, const TensorType& type, Held initial) {
    const std::string& name = program_.states[slot];
    Held value = written_state_[slot];
    if (const auto earlier = earlier_state_.find(name); !value && earlier != earlier_state_.end()) {
      value = hold(plan_.budget, earlier->second);
    }
    if (!value) {
      if (!initial) fail_unpredictable("the variable ", name, " is read before it is written");
      return initial;
    }
    if (value->type.dtype != type.dtype || (type.shape && !are_compatible(*type.shape, value->tensor.shape()))) {
      fail_usage("the state ", name, " holds ", type_text(value->type), ", but this run needs ", type_text(type));
    }
    return value;
  }

  Plan& plan_;
  const Program& program_;
  const State& earlier_state_;
  const RunControl& control_;
  HeldList values_;
  HeldList written_state_;
  std::vector<bool> is_observed_;
  std::uint64_t steps_done_ = 0;
  std::uint64_t loop_steps_ = 0;
};

}  // namespace

std::vector<Tensor> execute(Plan& plan, std::vector<Tensor> inputs, State& state, const RunControl& control) {
  const std::size_t expected = plan.program.blocks[0].parameters.size();
  if (inputs.size() != expected) fail_usage("the model takes ", counted(expected, "input"), ", not ", inputs.size());
  std::vector<Tensor> outputs;
  on_behalf_of({}, {}, [&] {
    HeldList arguments;
    for (Tensor& input : inputs) arguments.push_back(hold(plan.budget, std::move(input)));
    Run run(plan, state, control);
    for (Held& result : run.run_block(0, std::move(arguments))) outputs.push_back(take(std::exchange(result, nullptr)));
    run.save_state(state);
  });
  return outputs;
}

}  // namespace tl::runtime
