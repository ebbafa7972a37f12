#include "runtime/straight_run.h"

#include <algorithm>
#include <unordered_set>

namespace tl::runtime {
namespace {

std::uint64_t bytes_at_the_ends(const Program& program) {
  std::uint64_t bytes = 0;
  for (const Vars* ends : {&program.blocks[0].parameters, &program.blocks[0].results}) {
    for (const Var x : *ends) bytes += tensor_byte_size(program[x].type.dtype, *program[x].type.shape);
  }
  return bytes;
}

}  // namespace

bool StraightRun::serves(const Plan& plan, std::span<const TensorType> inputs) {
  const Block& entry = plan.program.blocks[0];
  const auto takes = [&](Var x, const TensorType& type) { return plan.program[x].type == type; };
  if (!plan.options.observed.empty() || !std::ranges::equal(entry.parameters, inputs, takes)) return false;
  std::unordered_set<std::uint32_t> outside_arena;
  for (const Step& step : plan.blocks[0]) {
    if (!step.tuned) return false;
    if (!plan.arena->place_of(step.outputs[0])) outside_arena.insert(step.outputs[0].index);
  }
  // All of its ends are there at once, where another run lets go of an input after its last reader.
  return std::ranges::all_of(entry.results, [&](Var x) { return outside_arena.erase(x.index) > 0; }) &&
         outside_arena.empty() && plan.budget.has_room(bytes_at_the_ends(plan.program));
}

StraightRun::StraightRun(Plan& plan) : plan_(plan), sources_(plan.constants.size()), targets_(sources_.size()) {
  for (std::uint32_t i = 0; i < sources_.size(); ++i) {
    targets_[i] = plan.arena->place_of(Var{i});
    sources_[i] = plan.constants[i] ? plan.constants[i]->tensor.bytes().data() : targets_[i];
  }
}

void StraightRun::read_from(std::size_t parameter, const Tensor& input) {
  sources_[plan_.program.blocks[0].parameters[parameter].index] = input.bytes().data();
}

void StraightRun::write_to(std::size_t result, Tensor& output) {
  const Var x = plan_.program.blocks[0].results[result];
  const TensorType& type = plan_.program[x].type;
  if (output.dtype() != type.dtype || output.shape() != *type.shape) {
    on_behalf_of({}, {}, [&] { output = Tensor(type.dtype, *type.shape); });
  }
  sources_[x.index] = targets_[x.index] = output.bytes().data();
}

void StraightRun::run(const RunControl& control) {
  std::uint64_t done = 0;
  for (const Step& step : plan_.blocks[0]) {
    Tuned& tuned = *step.tuned;
    for (std::size_t i = 0; i < step.inputs.size(); ++i) {
      tuned.addresses[i] = step.inputs[i] ? sources_[step.inputs[i].index] : nullptr;
    }
    run_timed(step, plan_.options.name_node, control.note_time,
              [&] { tuned.kernel->run(tuned.addresses, targets_[step.outputs[0].index], plan_.arena->scratch()); });
    if (control.progress) control.progress(++done, plan_.blocks[0].size());
  }
}

}  // namespace tl::runtime
