#include "runtime/plan.h"

#include <algorithm>
#include <unordered_set>

#include "runtime/tuned/fusion.h"

namespace tl::runtime {
namespace {

// Each pass goes into the blocks of a Branch or While where it meets them. They nest no deeper than limits::nesting.
class Planner {
 public:
  explicit Planner(Plan& plan) : plan_(plan), program_(plan.program), reads_(program_.variables.size()) {}

  void run() {
    count_reads(plan_.options.observed);
    load(plan_.options.observed);
    keep_live(0);
    fold(0);
    if (!plan_.options.reference) fuse(plan_, reads_);
    mark_last_reads(0);
    plan_.arena.emplace(plan_, reads_);
  }

 private:
  bool has_effect(const Primitive& primitive) const {
    if (std::holds_alternative<prim::Require>(primitive) || std::holds_alternative<prim::WriteState>(primitive)) {
      return true;
    }
    for (const prim::BlockIndex block : blocks_of(primitive)) {
      for (const Instruction& inner : program_.blocks[block].instructions) {
        if (has_effect(inner.primitive)) return true;
      }
    }
    return false;
  }

  void count_reads(const Vars& variables) {
    for (const Var variable : variables) {
      if (variable) ++reads_[variable.index];
    }
  }

  // Makes a step of each instruction that a result or an effect depends on.
  void keep_live(prim::BlockIndex index) {
    const Block& block = program_.blocks[index];
    std::vector<Step>& steps = plan_.blocks[index];
    count_reads(block.results);
    for (std::size_t i = block.instructions.size(); i-- > 0;) {
      const Instruction& instruction = block.instructions[i];
      const bool is_read = std::ranges::any_of(instruction.outputs, [&](Var x) { return reads_[x.index] > 0; });
      if (!is_read && !has_effect(instruction.primitive)) continue;
      count_reads(instruction.inputs);
      for (const prim::BlockIndex inner : blocks_of(instruction.primitive)) keep_live(inner);
      steps.push_back({.instruction = &instruction, .inputs = instruction.inputs, .outputs = instruction.outputs});
    }
    std::ranges::reverse(steps);
  }

  void load(const Vars& variables) {
    for (const Var variable : variables) {
      if (!variable || !program_[variable].load || plan_.constants[variable.index]) continue;
      const TensorType& type = program_[variable].type;
      if (type.is_static()) plan_.budget.require_room(tensor_byte_size(type.dtype, *type.shape));
      plan_.constants[variable.index] = hold(plan_.budget, program_[variable].load());
    }
  }

  void fold(prim::BlockIndex index) {
    std::vector<Step> remaining;
    for (Step& step : plan_.blocks[index]) {
      on_behalf_of(step.instruction->node, plan_.options.name_node, [&] {
        load(step.inputs);
        for (const prim::BlockIndex inner : blocks_of(step.instruction->primitive)) fold(inner);
        if (!try_to_fold(step, index == 0)) remaining.push_back(std::move(step));
      });
    }
    plan_.blocks[index] = std::move(remaining);
    load(program_.blocks[index].results);
  }

  bool try_to_fold(const Step& step, bool always_runs) {
    const Vars& inputs = step.inputs;
    if (!is_pure(step.instruction->primitive)) return false;
    HeldList operands;
    for (const Var input : inputs) {
      if (input && !plan_.constants[input.index]) return false;
      operands.push_back(input ? plan_.constants[input.index] : nullptr);
    }
    HeldList results;
    try {
      results = evaluate_step(step, operands, plan_.budget, plan_.options.reference);
    } catch (const Error& error) {
      // A fault counts only if the run gets there, and an earlier Require may have a better account of it.
      if (always_runs && error.kind() == ErrorKind::over_limit) throw;
      return false;
    }
    for (std::size_t i = 0; i < step.outputs.size(); ++i) {
      if (reads_[step.outputs[i].index] > 0) plan_.constants[step.outputs[i].index] = std::move(results[i]);
    }
    plan_.forget_reads(inputs, reads_);
    return true;
  }

  // Returns the variables of enclosing blocks that this one reads.
  Vars mark_last_reads(prim::BlockIndex index) {
    const Block& block = program_.blocks[index];
    std::vector<Step>& steps = plan_.blocks[index];
    std::unordered_set<std::uint32_t> own;
    for (const Var parameter : block.parameters) own.insert(parameter.index);
    for (const Step& step : steps) {
      for (const Var output : step.outputs) own.insert(output.index);
    }

    Vars foreign;
    std::unordered_set<std::uint32_t> seen;
    const auto note = [&](const Vars& variables, Vars& last_reads) {
      for (const Var variable : variables) {
        if (!variable || !seen.insert(variable.index).second) continue;
        (own.contains(variable.index) ? last_reads : foreign).push_back(variable);
      }
    };
    Vars read_at_the_end;
    note(block.results, read_at_the_end);
    for (std::size_t i = steps.size(); i-- > 0;) {
      Step& step = steps[i];
      note(step.outputs, step.last_reads);
      note(step.inputs, step.last_reads);
      for (const prim::BlockIndex inner : blocks_of(step.instruction->primitive)) {
        note(mark_last_reads(inner), step.last_reads);
      }
    }
    return foreign;
  }

  Plan& plan_;
  const Program& program_;
  ReadCounts reads_;
};

}  // namespace

Plan::Plan(Program source, PlanOptions settings)
    : program(std::move(source)),
      options(std::move(settings)),
      budget(options.memory_limit),
      constants(program.variables.size()),
      blocks(program.blocks.size()) {
  Planner(*this).run();
}

void Plan::forget_reads(const Vars& variables, ReadCounts& reads) {
  for (const Var variable : variables) {
    if (variable && --reads[variable.index] == 0) constants[variable.index].reset();
  }
}

}  // namespace tl::runtime
