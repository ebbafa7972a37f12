#include "runtime/tuned/shortcuts.h"

#include <cmath>

namespace tl::runtime {
namespace {

using kernels::Stage;

// clamp(round(x * scale), low, high) * step, where the first product may be missing.
std::optional<Chain::Slot> as_snap(Chain& chain, Chain::Slot clamped, std::optional<double> step) {
  constexpr std::pair<Stage, Stage> snaps[] = {{Stage::round_half_even, Stage::snap_half_even},
                                               {Stage::round_half_away, Stage::snap_half_away},
                                               {Stage::round_half_up, Stage::snap_half_up}};
  const Chain::Slots clamp = chain.inputs_of(clamped, Stage::clamp);
  if (clamp.empty()) return std::nullopt;
  const std::optional<double> low = chain.number_in(clamp[1]);
  const std::optional<double> high = chain.number_in(clamp[2]);
  for (const auto& [rounding, snap] : snaps) {
    const Chain::Slots round = chain.inputs_of(clamp[0], rounding);
    if (round.empty() || !low || !high || !step) continue;
    const Chain::Slots product = chain.inputs_of(round[0], Stage::multiply);
    const std::optional<double> scale = product.empty() ? std::nullopt : chain.number_in(product[1]);
    return chain.apply(snap, {scale ? product[0] : round[0], chain.settings({scale.value_or(1), *low, *high, *step})});
  }
  return std::nullopt;
}

// clamp(rescale(x), low, high) + zero_point
std::optional<Chain::Slot> as_requantize(Chain& chain, const Chain::Slots& clamp, std::optional<double> zero_point) {
  if (clamp.empty()) return std::nullopt;
  Chain::Slots inputs = chain.inputs_of(clamp[0], Stage::rescale_to_small);
  const std::optional<double> low = chain.number_in(clamp[1]);
  const std::optional<double> high = chain.number_in(clamp[2]);
  const auto is_small = [](std::optional<double> x) { return x && std::abs(*x) <= kernels::largest_requantized; };
  if (inputs.empty() || !is_small(low) || !is_small(high) || !is_small(zero_point)) return std::nullopt;
  const Chain::Slots floats = chain.inputs_of(inputs[0], Stage::to_integer);
  if (!floats.empty()) inputs[0] = floats[0];
  inputs.push_back(chain.settings({*low, *high, *zero_point}));
  return chain.apply(floats.empty() ? Stage::requantize : Stage::requantize_floats, std::move(inputs));
}

}  // namespace

Chain::Slot apply_shortest(Chain& chain, Stage stage, Chain::Slots inputs) {
  std::optional<Chain::Slot> shorter;
  if (stage == Stage::multiply) shorter = as_snap(chain, inputs[0], chain.number_in(inputs[1]));
  if (stage == Stage::add_integers) {
    shorter = as_requantize(chain, chain.inputs_of(inputs[0], Stage::clamp_integers), chain.number_in(inputs[1]));
  }
  return shorter ? *shorter : chain.apply(stage, std::move(inputs));
}

}  // namespace tl::runtime
