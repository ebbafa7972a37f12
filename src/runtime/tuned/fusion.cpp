#include "runtime/tuned/fusion.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "runtime/tuned/elementwise.h"
#include "runtime/tuned/fused_kernel.h"
#include "runtime/tuned/heads.h"

namespace tl::runtime {
namespace {

// Each has a chunk of scratch memory, and these should stay in the cache.
constexpr std::size_t most_members = 48;
// Each kernel packs its weights for itself. Past this, the steps that share theirs pack them as they run.
constexpr std::uint64_t most_copied_weight_bytes = std::uint64_t{256} << 20U;

class BlockFuser {
 public:
  BlockFuser(Plan& plan, const Facts& facts, std::vector<Step>& steps, ReadCounts& reads)
      : plan_(plan), facts_(facts), steps_(steps), reads_(reads) {
    for (Step& step : steps) {
      for (const Var output : step.outputs) producers_[output.index] = &step;
    }
  }

  void run() {
    for (std::size_t i = steps_.size(); i-- > 0;) {
      if (is_needless(steps_[i])) remove(steps_[i]);
    }
    for (Step& step : steps_) {
      if (step.instruction) join_wide_scaling(step);
    }
    for (std::size_t i = steps_.size(); i-- > 0;) {
      Step& step = steps_[i];
      if (step.instruction) on_behalf_of(step.instruction->node, plan_.options.name_node, [&] { tune(step); });
    }
    std::erase_if(steps_, [](const Step& step) { return !step.instruction; });
  }

 private:
  bool is_needless(const Step& step) const {
    if (primitive_of<prim::Require>(step)) return facts_.range(step.inputs[0]).low > 0;
    return is_pure(step.instruction->primitive) &&
           std::ranges::none_of(step.outputs, [&](Var x) { return reads_[x.index] > 0; });
  }

  void remove(Step& step) {
    plan_.forget_reads(step.inputs, reads_);
    step.instruction = nullptr;
  }

  // The step that makes x, if just one reads it.
  Step* private_source(Var x) const {
    const auto found = producers_.find(x.index);
    return found != producers_.end() && reads_[x.index] == 1 ? found->second : nullptr;
  }

  // No lane holds a float64. So integers that are converted to it, multiplied by constants and rounded to integers
  // again become one step: the last conversion, with the integers and the factors as its operands.
  void join_wide_scaling(Step& last) {
    if (!primitive_of<prim::Convert>(last) || facts_.dtype(last.inputs[0]) != DType::float64) return;
    Step* const product = private_source(last.inputs[0]);
    const auto* binary = product ? primitive_of<prim::Binary>(*product) : nullptr;
    if (!binary || binary->op != prim::BinaryOp::multiply || !facts_.constant(product->inputs[1])) return;
    Step* const first = private_source(product->inputs[0]);
    if (!first || !primitive_of<prim::Convert>(*first)) return;
    Step joined{last.instruction, {first->inputs[0], product->inputs[1]}, last.outputs};
    if (!can_chain(facts_, joined)) return;
    for (const Var input : joined.inputs) ++reads_[input.index];
    plan_.forget_reads(last.inputs, reads_);
    remove(*product);
    remove(*first);
    last = std::move(joined);
  }

  bool affords_weights(const Step& head) {
    const Var weights = operand_of(head, 1);
    if (!facts_.constant(weights) || reads_[weights.index] == 1) return true;
    copied_weight_bytes_ += facts_.constant(weights)->bytes().size();
    return copied_weight_bytes_ <= std::min(most_copied_weight_bytes, plan_.options.memory_limit / 8);
  }

  Step* pad_before(const Step& head) const {
    Step* const source = private_source(head.inputs[0]);
    return source && can_take_pad(facts_, head, *source) ? source : nullptr;
  }

  // Goes backwards from the last step, so that all readers of a step have been decided on before it is.
  Group group_ending_at(Step& last) {
    Group group;
    std::map<Step*, std::uint32_t> reads_inside{{&last, reads_[last.outputs[0].index]}};
    while (!reads_inside.empty() && group.members.size() < most_members) {
      const auto [step, reads] = *reads_inside.rbegin();
      reads_inside.erase(step);
      if (!facts_.has_plain_shapes(*step) || reads != reads_[step->outputs[0].index] ||
          facts_.size(step->outputs[0]) != facts_.size(last.outputs[0])) {
        continue;
      }
      if (!can_chain(facts_, *step)) {
        if (!group.head && can_produce(facts_, *step) && affords_weights(*step)) group.head = step;
        continue;
      }
      group.members.push_back(step);
      for (const Var input : step->inputs) {
        if (const auto found = producers_.find(input.index); found != producers_.end()) ++reads_inside[found->second];
      }
    }
    std::ranges::reverse(group.members);
    if (group.head) group.pad = pad_before(*group.head);
    return group;
  }

  void tune(Step& step) {
    if (!facts_.has_plain_shapes(step)) return;
    Group group = group_ending_at(step);
    const auto reshapes = [](const Step* member) { return primitive_of<prim::Reshape>(*member) != nullptr; };
    const bool computes = group.head || !std::ranges::all_of(group.members, reshapes);
    if (!computes) group.members = {&step};
    MadeKernel made =
        computes ? fused_kernel(facts_, group, plan_.options.name_node) : copy_kernel(facts_, plan_, step);
    if (!made.kernel) return;

    if (group.head) group.members.insert(group.members.begin(), group.head);
    const Instruction* first = group.members.front()->instruction;
    if (group.pad) group.members.push_back(group.pad);
    for (const Var input : made.inputs) {
      if (input) ++reads_[input.index];
    }
    for (Step* member : group.members) remove(*member);
    step.instruction = first;
    step.inputs = std::move(made.inputs);
    step.tuned = std::make_unique<Tuned>(plan_.budget, std::move(made.kernel), step.inputs.size());
  }

  Plan& plan_;
  const Facts& facts_;
  std::vector<Step>& steps_;
  ReadCounts& reads_;
  std::unordered_map<std::uint32_t, Step*> producers_;
  std::uint64_t copied_weight_bytes_ = 0;
};

}  // namespace

void fuse(Plan& plan, ReadCounts& reads) {
  const Facts facts(plan);
  for (std::vector<Step>& steps : plan.blocks) BlockFuser(plan, facts, steps, reads).run();
}

}  // namespace tl::runtime
