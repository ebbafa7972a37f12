// Elementwise instructions as stages of a Chain.
#pragma once

#include <functional>
#include <optional>

#include "kernels/bounds.h"
#include "runtime/tuned/chain.h"
#include "runtime/tuned/facts.h"

namespace tl::runtime {

// A Reshape can be chained too, since a chain only counts elements.
bool can_chain(const Facts& facts, const Step& step);

// Asked only for the operands that the stages read.
using SlotOf = std::function<Chain::Slot(Var)>;

Chain::Slot add_to_chain(Chain& chain, const Facts& facts, const Step& step, const SlotOf& slot_of,
                         const NameNode& name_node);

// For a step that only clamps floats, and keeps NaN.
std::optional<kernels::Bounds<float>> clamp_bounds(const Step& step);

}  // namespace tl::runtime
