// A list is the tensor that stacking it would give, so its entries must have one shape.
#include <array>

#include "formats/mslite/lower/operation.h"
#include "formats/mslite/release.h"
#include "program/composite/arrange.h"

namespace tl::mslite {
namespace {

Var list_of(Operation& op) {
  op.n.ignore({"element_dtype", "shape_type", "num_elements"});
  return op.input(0);
}

// An unknown size starts as 1, and grows when the first entry is set.
Vars lower_reserve(Operation& op) {
  Builder& b = op.b;
  const Var entry_shape = list_of(op);
  if (b.rank(entry_shape) == 0) fail_unsupported("a tensor list whose entries have no known rank");
  const DType dtype = dtype_of(op.n.integer("element_dtype"));
  if (dtype == DType::unknown) op.n.refuse_value("element_dtype", concat(op.n.integer("element_dtype")));
  return {b.full(dtype, b.join_lists({op.list_input(1), b.unary(prim::UnaryOp::abs, op.list_input(0))}), 0)};
}

Vars lower_set_item(Operation& op) {
  Builder& b = op.b;
  const Var entry = unsqueeze(b, op.input(2), {0});
  const Var list = b.broadcast(b.convert(list_of(op), b.dtype(entry)), b.shape_of(entry));
  return {b.emit(prim::ScatterNd{}, {list, b.reshape(op.input(1), {1, 1}), entry})};
}

Vars lower_get_item(Operation& op) {
  return {op.b.gather(list_of(op), op.b.reshape(op.input(1), prim::Integers{}), 0)};
}

constexpr auto rules = std::to_array<Rule>({
    {"TensorListFromTensor", [](Operation& op) { return Vars{list_of(op)}; }},
    {"TensorListGetItem", lower_get_item},
    {"TensorListReserve", lower_reserve},
    {"TensorListSetItem", lower_set_item},
    {"TensorListStack", [](Operation& op) { return Vars{list_of(op)}; }},
});

}  // namespace

Rules tensor_list_rules() { return rules; }

}  // namespace tl::mslite
