#include "runtime/tuned/fused_kernel.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "kernels/simd.h"
#include "runtime/tuned/elementwise.h"
#include "runtime/tuned/heads.h"

namespace tl::runtime {
namespace {

constexpr double largest_folded_scale = 0x1p20;
// A larger constant is read where it lies, and is not copied into the chain.
constexpr std::size_t largest_copied_constant = 8192;

class FusedKernel final : public Kernel {
 public:
  FusedKernel(std::unique_ptr<kernels::Producer> producer, Chain chain, std::size_t size)
      : producer_(std::move(producer)), chain_(std::move(chain)), size_(size) {
    if (producer_) needs_ = producer_->needs();
    const std::size_t piece = chain_.is_empty() ? 0 : (needs_.largest_piece + kernels::granule) * kernels::lane_bytes;
    producer_offset_ = chain_.scratch_bytes() + kernels::rounded_up(piece, kernels::line_bytes);
  }

  void run(kernels::Addresses operands, std::byte* result, std::byte* scratch) override {
    const Chain::Memory memory{operands, result, scratch};
    if (!producer_) return chain_.run(memory, nullptr, 0, size_);
    kernels::Results direct(result);
    ThroughChain chained(chain_, memory);
    producer_->run(operands, scratch + producer_offset_, chain_.is_empty() ? direct : chained);
  }

  std::size_t scratch_bytes() const override { return producer_offset_ + needs_.scratch_bytes; }
  std::size_t held_bytes() const override { return needs_.held_bytes; }

 private:
  class ThroughChain final : public kernels::Results {
   public:
    ThroughChain(Chain& chain, const Chain::Memory& memory)
        : Results(memory.scratch + chain.scratch_bytes()), chain_(chain), memory_(memory) {}

    std::byte* room(std::size_t /*first*/) override { return Results::room(0); }
    void take(std::size_t first, std::size_t count) override { chain_.run(memory_, room(first), first, count); }

   private:
    Chain& chain_;
    const Chain::Memory& memory_;
  };

  std::unique_ptr<kernels::Producer> producer_;
  Chain chain_;
  std::size_t size_;
  kernels::Producer::Needs needs_;
  std::size_t producer_offset_ = 0;
};

// Takes a step on `value` into the finish, if it adds or multiplies by a constant for each channel.
bool fold_arithmetic(const Facts& facts, const Step& step, Var value, Finish& finish) {
  const auto* binary = primitive_of<prim::Binary>(step);
  if (!binary) return false;
  const bool is_first = step.inputs[0] == value;
  const Tensor* numbers = facts.constant(step.inputs[is_first ? 1 : 0]);
  const std::size_t channels = finish.scales.size();
  if (!numbers || (numbers->size() != 1 && numbers->size() != channels) ||
      !kernels::Spread(numbers->shape(), facts.shape(step.outputs[0]), 1).is_periodic()) {
    return false;
  }
  const bool multiplies = binary->op == prim::BinaryOp::multiply;
  const bool subtracts = binary->op == prim::BinaryOp::subtract && is_first;
  if (!multiplies && !subtracts && binary->op != prim::BinaryOp::add) return false;
  Finish next = finish;
  for (std::size_t channel = 0; channel < channels; ++channel) {
    const double number = numbers->real_at(channel % numbers->size());
    double& offset = next.offsets[channel];
    offset = multiplies ? offset * number : offset + (subtracts ? -number : number);
    if (multiplies) next.scales[channel] *= number;
    if (!std::islessequal(std::abs(next.scales[channel]), largest_folded_scale)) return false;
  }
  finish = std::move(next);
  return true;
}

// OpenVINO's converter spells a clamp as a maximum and a minimum with numbers.
std::optional<kernels::Bounds<float>> bounds_set_by(const Facts& facts, const Step& step, Var value) {
  const auto* binary = primitive_of<prim::Binary>(step);
  if (!binary) return clamp_bounds(step);
  const Tensor* other = facts.constant(step.inputs[step.inputs[0] == value ? 1 : 0]);
  if (!other || other->size() != 1 || binary->nan != prim::NanMode::propagate) return std::nullopt;
  const auto number = static_cast<float>(other->real_at(0));
  if (std::isnan(number)) return std::nullopt;
  if (binary->op == prim::BinaryOp::maximum) return kernels::Bounds<float>{.low = number};
  if (binary->op == prim::BinaryOp::minimum) return kernels::Bounds<float>{.high = number};
  return std::nullopt;
}

// Moves a bias, a batch norm and then clamps out of the members. Returns the variable that the head now makes.
Var fold_into_head(const Facts& facts, Var value, std::vector<const Step*>& members, Finish& finish) {
  for (bool is_clamped = false; !finish.scales.empty();) {
    const auto reads_value = [&](const Step* step) { return std::ranges::contains(step->inputs, value); };
    const auto reader = std::ranges::find_if(members, reads_value);
    if (std::ranges::count_if(members, reads_value) != 1) break;
    if (const auto bounds = bounds_set_by(facts, **reader, value)) {
      finish.bounds = {kernels::clamped(finish.bounds.low, bounds->low, bounds->high),
                       kernels::clamped(finish.bounds.high, bounds->low, bounds->high)};
      is_clamped = true;
    } else if (!primitive_of<prim::Reshape>(**reader) &&
               (is_clamped || !fold_arithmetic(facts, **reader, value, finish))) {
      break;
    }
    value = (*reader)->outputs[0];
    members.erase(reader);
  }
  return value;
}

class ChainWriter {
 public:
  explicit ChainWriter(const Facts& facts) : facts_(facts) {}

  Chain::Slot slot_of(Var x, const Shape& shape) {
    if (const auto found = slots.find(x.index); found != slots.end()) return found->second;
    Chain::Slot slot = 0;
    if (facts_.constant(x) && facts_.size(x) <= largest_copied_constant) {
      slot = chain.constant(*facts_.constant(x), shape);
    } else {
      slot = chain.operand(inputs.size(), facts_.storage(x).value(), facts_.shape(x), shape);
      inputs.push_back(x);
      // Any byte but 0 is true.
      if (facts_.dtype(x) == DType::boolean)
        slot = chain.apply(kernels::Stage::less_integers, {chain.integer(0), slot});
    }
    // How a smaller operand is broadcast depends on who reads it.
    if (facts_.size(x) == static_cast<std::size_t>(element_count(shape))) slots[x.index] = slot;
    return slot;
  }

  Chain chain;
  Vars inputs;
  std::unordered_map<std::uint32_t, Chain::Slot> slots;

 private:
  const Facts& facts_;
};

}  // namespace

MadeKernel fused_kernel(const Facts& facts, const Group& group, const NameNode& name_node) {
  const auto& [pad, head, members] = group;
  const Var result = (members.empty() ? head : members.back())->outputs[0];
  std::vector<const Step*> chained(members.begin(), members.end());
  ChainWriter writer(facts);
  std::unique_ptr<kernels::Producer> producer;
  if (head) {
    Finish finish = neutral_finish(facts, *head);
    const Var produced = fold_into_head(facts, head->outputs[0], chained, finish);
    Head made = head_of(facts, *head, pad, finish, writer.chain);
    producer = std::move(made.producer);
    writer.inputs = std::move(made.operands);
    writer.slots[produced.index] = made.result;
  }
  for (const Step* step : chained) {
    const Var output = step->outputs[0];
    // What a reshape reads has as many elements as its result, and is not broadcast.
    const SlotOf slot_of = [&](Var x) {
      return writer.slot_of(x, facts.shape(primitive_of<prim::Reshape>(*step) ? x : output));
    };
    writer.slots[output.index] = add_to_chain(writer.chain, facts, *step, slot_of, name_node);
  }
  writer.chain.finish(writer.slots[result.index], facts.storage(result).value());
  return {std::make_unique<FusedKernel>(std::move(producer), std::move(writer.chain), facts.size(result)),
          std::move(writer.inputs)};
}

}  // namespace tl::runtime
