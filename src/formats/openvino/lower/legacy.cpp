#include "formats/openvino/lower/legacy.h"

#include <algorithm>

#include "program/composite/arrange.h"

namespace tl::openvino {

void lower_as(NodeLowering& n, Rules family, std::string_view successor) {
  std::ranges::find(family, successor, &Rule::name)->lower(n);
}

Var per_channel(Builder& b, Var numbers, Var x, std::int64_t axis) {
  return along_axis(b, b.reshape(numbers, {-1}), axis, b.rank(x));
}

Var plus_biases(NodeLowering& n, Var x, std::int64_t axis) {
  const Var biases = n.optional_input("biases");
  return biases ? n.b.add(x, per_channel(n.b, biases, x, axis)) : x;
}

}  // namespace tl::openvino
