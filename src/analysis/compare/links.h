// Which value of A each value of B stands for, and what that makes a layer: all between one linked value and the next.
#pragma once

#include <vector>

#include "analysis/compare/fingerprint.h"

namespace tl::compare {

struct Link {
  ValueId a;
  ValueId b;
  // The nearest links upstream in B, as indices of earlier links: the layer's inputs.
  std::vector<std::uint32_t> sources;
};

// The values that a run showed: the inputs, and then in the order of the nodes.
std::vector<ValueId> shown_values(const Flow& flow, const Fingerprints& prints);

// `partners` has an entry for each value of B. The links are in the order of `values`.
std::vector<Link> links_of(const Flow& b, std::span<const ValueId> values, const std::vector<ValueId>& partners);

// The nodes that compute a value from linked ones, in the order in which they run.
std::vector<NodeId> layer_of(const Flow& flow, ValueId value, const std::vector<bool>& is_linked);

}  // namespace tl::compare
