// How a comparison runs one model on its input, as often as it needs to.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "core/model.h"

namespace tl::compare {

using Tensors = std::map<ValueId, Tensor>;
using Observer = std::function<void(ValueId, const Tensor&)>;

// Nodes read the `given` values in place of those that the model computes. What is shown or returned is as computed.
struct Runner {
  // Shows every value of the entry graph once, and keeps none.
  std::function<void(const Observer&, const Tensors& given)> observe;
  std::function<Tensors(std::span<const ValueId> wanted, const Tensors& given)> compute;
};

}  // namespace tl::compare
