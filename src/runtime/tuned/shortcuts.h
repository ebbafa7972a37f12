// Runs of stages that quantised networks have after every layer, and for which there is one stage.
#pragma once

#include "runtime/tuned/chain.h"

namespace tl::runtime {

// As Chain::apply, to the bit. Where the stage ends such a run, it takes its place.
Chain::Slot apply_shortest(Chain& chain, kernels::Stage stage, Chain::Slots inputs);

}  // namespace tl::runtime
