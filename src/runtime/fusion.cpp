#include "runtime/fusion.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "runtime/ops/ops.h"

namespace tl::runtime {
namespace {

class BlockFuser {
 public:
  BlockFuser(Plan& plan, std::vector<Step>& steps, ReadCounts& reads) : plan_(plan), steps_(steps), reads_(reads) {
    for (Step& step : steps) {
      for (const Var input : step.instruction->inputs) readers_[input.index] = &step;
    }
  }

  void run() {
    for (Step& step : steps_) {
      if (!step.instruction) continue;
      on_behalf_of(step.instruction->node, plan_.options.name_node, [&] {
        prepare_filter(step);
        fuse_clamp(step);
      });
    }
    std::erase_if(steps_, [](const Step& step) { return !step.instruction; });
  }

 private:
  const Tensor* constant(Var variable) const {
    return variable && plan_.constants[variable.index] ? &plan_.constants[variable.index]->tensor : nullptr;
  }

  static Var operand(const Step& step, std::size_t index) {
    return index < step.instruction->inputs.size() ? step.instruction->inputs[index] : Var{};
  }

  // The step that alone reads this one's float32 result, if both work on float32 throughout.
  Step* sole_reader(const Step& step) const {
    if (step.outputs.size() != 1 || reads_[step.outputs[0].index] != 1) return nullptr;
    for (const Var variable : {operand(step, 0), step.outputs[0]}) {
      if (!variable || plan_.program[variable].type.dtype != DType::float32) return nullptr;
    }
    const auto found = readers_.find(step.outputs[0].index);
    return found == readers_.end() || !found->second->instruction ? nullptr : found->second;
  }

  static void absorb(Step& step, Step& reader) {
    step.outputs = reader.outputs;
    reader.instruction = nullptr;
  }

  // Returns the constant that the next step adds to each column, and takes that step's place.
  Var fuse_bias(Step& step, std::int64_t columns) {
    Step* reader = sole_reader(step);
    const auto* binary = reader ? std::get_if<prim::Binary>(&reader->instruction->primitive) : nullptr;
    if (!binary || binary->op != prim::BinaryOp::add) return {};
    const Var bias = operand(*reader, operand(*reader, 0) == step.outputs[0] ? 1 : 0);
    const std::optional<Shape>& result = plan_.program[step.outputs[0]].type.shape;
    if (!constant(bias) || !result) return {};
    const Shape& shape = constant(bias)->shape();
    const std::int64_t count = element_count(shape);
    if (shape.size() > result->size() || (count != 1 && (count != columns || shape.back() != columns))) return {};
    absorb(step, *reader);
    return bias;
  }

  void prepare_filter(Step& step) {
    const auto* conv = std::get_if<prim::Conv>(&step.instruction->primitive);
    const auto* matmul = std::get_if<prim::MatMul>(&step.instruction->primitive);
    if (!conv && !matmul) return;
    const Var weights = operand(step, 1);
    const Var zero_point = operand(step, conv ? 4 : 3);
    Var bias = conv ? operand(step, 2) : Var{};
    // The builder checked the types that it knew, so only those are sure to fit each other.
    for (const Var variable : {weights, zero_point, bias}) {
      if (variable && (!constant(variable) || constant(variable)->type() != plan_.program[variable].type)) return;
    }
    const Tensor& stored = *constant(weights);
    if (plan_.program[step.outputs[0]].type.dtype == DType::float64) return;
    if (stored.size() == 0 || (matmul && matrix_count(stored.shape()) != 1)) return;

    const Tensor rows = matmul ? right_matrix(*matmul, stored, 0) : Tensor();
    const Tensor& filter = matmul ? rows : stored;
    if (!bias) bias = fuse_bias(step, filter.shape().front());
    step.filter = std::make_unique<PreparedFilter>(
        plan_.budget, Filter({filter, constant(bias), constant(zero_point), conv ? conv->groups : 1}, false));
    if (--reads_[weights.index] == 0) {
      plan_.constants[weights.index] = std::make_shared<HeldTensor>(plan_.budget, stored.type());
    }
  }

  void fuse_clamp(Step& step) {
    Step* reader = sole_reader(step);
    if (!reader) return;
    const auto* binary = std::get_if<prim::Binary>(&step.instruction->primitive);
    if (!step.filter && !(binary && tuned_arithmetic(*binary))) return;
    const std::optional<kernels::Bounds<float>> bounds = clamp_bounds(reader->instruction->primitive);
    if (!bounds) return;
    step.bounds = *bounds;
    absorb(step, *reader);
  }

  Plan& plan_;
  std::vector<Step>& steps_;
  ReadCounts& reads_;
  std::unordered_map<std::uint32_t, Step*> readers_;
};

}  // namespace

void fuse(Plan& plan, ReadCounts& reads) {
  for (std::vector<Step>& steps : plan.blocks) BlockFuser(plan, steps, reads).run();
}

}  // namespace tl::runtime
