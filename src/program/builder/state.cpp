#include "program/builder/state.h"

#include <algorithm>
#include <utility>

namespace tl {

const TensorType& Builder::State::type(Var x) const {
  if (!x) fail_invalid("an operand is missing");
  return program[x].type;
}

Var Builder::State::add_variable(TensorType type) {
  program.variables.push_back({.type = std::move(type)});
  notes.emplace_back();
  return {static_cast<std::uint32_t>(notes.size() - 1)};
}

Vars Builder::State::append(Primitive primitive, Vars inputs, std::vector<TensorType> types) {
  const bool is_pure = blocks_of(primitive).empty() && !std::holds_alternative<prim::ReadState>(primitive) &&
                       !std::holds_alternative<prim::Unknown>(primitive);
  const bool is_constant =
      is_pure && std::ranges::all_of(inputs, [&](Var x) { return !x || notes[x.index].is_constant; });
  std::vector<Instruction>& instructions = program.blocks[block].instructions;
  Vars outputs;
  for (TensorType& type : types) {
    outputs.push_back(add_variable(std::move(type)));
    notes.back() = {
        .block = block, .position = static_cast<std::uint32_t>(instructions.size()), .is_constant = is_constant};
  }
  instructions.push_back({std::move(primitive), std::move(inputs), outputs, node});
  return outputs;
}

const Instruction* Builder::State::producer(Var x) const {
  const Notes& known = notes[x.index];
  return known.block == nowhere ? nullptr : &program.blocks[known.block].instructions[known.position];
}

std::vector<OperandFacts> Builder::State::facts_of(const Vars& inputs) const {
  std::vector<OperandFacts> facts(inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i]) continue;
    facts[i].type = &program[inputs[i]].type;
    if (const PartialTensor* known = notes[inputs[i].index].elements.get()) {
      facts[i].elements = &known->tensor;
      facts[i].is_unknown = &known->is_unknown;
    }
  }
  return facts;
}

// Chains of shape arithmetic can be as long as the model, so this keeps its own stack.
const PartialTensor* Builder::State::elements(Var x) {
  for (Vars pending{x}; !pending.empty();) {
    const Var next = pending.back();
    Notes& known = notes[next.index];
    const Variable& variable = program[next];
    const Instruction* instruction = producer(next);
    if (known.was_evaluated || !is_small(variable.type)) {
      // There is nothing more to learn.
    } else if (variable.load) {
      known.elements = std::make_shared<PartialTensor>(variable.load());
    } else if (instruction != nullptr && can_evaluate(instruction->primitive)) {
      const Vars& inputs = instruction->inputs;
      const bool reads_shape = std::holds_alternative<prim::ShapeOf>(instruction->primitive);
      if (reads_shape || std::ranges::all_of(inputs, [&](Var input) { return is_small(type(input)); })) {
        const std::size_t before = pending.size();
        for (const Var input : inputs) {
          if (!reads_shape && !notes[input.index].was_evaluated) pending.push_back(input);
        }
        if (pending.size() > before) continue;
        // An operand may have been refined since, to sizes that this rule has not seen.
        const std::vector<OperandFacts> facts = facts_of(inputs);
        if (infer_types(instruction->primitive, facts).front() == variable.type) {
          known.elements =
              std::make_shared<PartialTensor>(evaluate_small(instruction->primitive, facts, variable.type));
        }
      }
    }
    known.was_evaluated = true;
    pending.pop_back();
  }
  return notes[x.index].elements.get();
}

std::uint32_t Builder::State::slot_of(std::string_view name) {
  const auto [entry, is_new] = slots.emplace(name, static_cast<std::uint32_t>(slots.size()));
  if (is_new) program.states.emplace_back(name);
  return entry->second;
}

prim::BlockIndex Builder::State::write_block(const std::vector<TensorType>& parameters, const WriteBlock& write) {
  const auto index = static_cast<prim::BlockIndex>(program.blocks.size());
  Vars variables;
  for (const TensorType& type : parameters) variables.push_back(add_variable(type));
  program.blocks.push_back({.parameters = variables});
  const prim::BlockIndex outer = std::exchange(block, index);
  try {
    Vars results = write(variables);
    for (const Var result : results) type(result);
    program.blocks[index].results = std::move(results);
  } catch (...) {
    block = outer;
    throw;
  }
  block = outer;
  return index;
}

}  // namespace tl
