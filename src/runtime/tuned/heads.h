// The instructions that can start a fused kernel: those whose results a Producer hands to a Chain.
#pragma once

#include <memory>
#include <vector>

#include "kernels/bounds.h"
#include "runtime/tuned/chain.h"
#include "runtime/tuned/facts.h"

namespace tl::runtime {

// clamp(y * scale + offset), for each output channel of a product with constant float weights.
struct Finish {
  std::vector<double> scales;
  std::vector<double> offsets;
  kernels::Bounds<float> bounds;
};

struct Head {
  std::unique_ptr<kernels::Producer> producer;
  Vars operands;
  Chain::Slot result = Chain::produced;
};

bool can_produce(const Facts& facts, const Step& step);
// The finish that changes nothing, for a step that can take one into its weights. Its lists are empty for any other.
Finish neutral_finish(const Facts& facts, const Step& step);

// Whether a convolution that can produce may read what `pad` reads, and do its work.
bool can_take_pad(const Facts& facts, const Step& step, const Step& pad);

// It may add stages to the chain. The pad may be null.
Head head_of(const Facts& facts, const Step& step, const Step* pad, const Finish& finish, Chain& chain);

}  // namespace tl::runtime
