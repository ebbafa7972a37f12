#include "formats/mslite/lower/tensor_lists.h"

#include <algorithm>
#include <array>

#include "formats/byte_reader.h"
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
  if (b.rank(entry_shape) == 0) return {b.full(DType::float32, op.list_input(1), 0)};
  const DType dtype = dtype_of(op.n.integer("element_dtype"));
  if (dtype == DType::unknown) op.n.refuse_value("element_dtype", concat(op.n.integer("element_dtype")));
  return {b.full(dtype, b.join_lists({op.list_input(1), b.unary(prim::UnaryOp::abs, op.list_input(0))}), 0)};
}

// An index past the end makes the list grow.
Vars lower_set_item(Operation& op) {
  Builder& b = op.b;
  const Var entry = unsqueeze(b, op.input(2), {0});
  const Var list = b.broadcast(tensor_list_as(b, list_of(op), b.type(entry)), b.shape_of(entry));
  const Var index = op.list_input(1);
  const Var missing = b.maximum(b.subtract(b.add(index, 1), b.sizes_of(list, {0})), 0);
  const Var added = b.full(b.dtype(list), b.join_lists({missing, b.sizes_of(list, axes_between(1, b.rank(list)))}), 0);
  return {b.emit(prim::ScatterNd{}, {b.concat({list, added}, 0), b.reshape(index, {1, 1}), entry})};
}

Vars lower_get_item(Operation& op) {
  return {op.b.gather(list_of(op), op.b.reshape(op.input(1), prim::Integers{}), 0)};
}

constexpr auto tensor_lists_operators = std::to_array<Rule>({
    {"TensorListFromTensor", [](Operation& op) { return Vars{list_of(op)}; }},
    {"TensorListGetItem", lower_get_item},
    {"TensorListReserve", lower_reserve},
    {"TensorListSetItem", lower_set_item},
    {"TensorListStack", [](Operation& op) { return Vars{list_of(op)}; }},
});

}  // namespace

Rules tensor_list_rules() { return tensor_lists_operators; }

bool is_tensor_list(const Model& model, ValueId value) {
  return model[model[value].type_name] == tensor_list_type_name;
}

// The entries' type id, their rank and sizes, and their number.
Var stored_tensor_list(Lowering& lowering, ValueId value) {
  const Document& document = lowering.document();
  const Bytes bytes = document.read(document.model[value].constant);
  ByteReader reader(bytes);
  reader.take<std::int32_t>();
  reader.take_bytes(std::uint64_t{reader.take<std::uint32_t>()} * sizeof(std::int32_t));
  return lowering.builder().full(DType::float32, {std::max<std::int64_t>(reader.take<std::int32_t>(), 0)}, 0);
}

bool is_blank_form_of(const TensorType& type, const TensorType& later) {
  if (type.dtype != DType::float32 || !type.shape || type.shape->size() != 1 || !later.shape) return false;
  return later.shape->size() > 1 || (later.shape->size() == 1 && later.dtype != type.dtype);
}

Var tensor_list_as(Builder& b, Var list, const TensorType& type) {
  if (!type.shape || !is_blank_form_of(b.type(list), type)) return list;
  Shape entry_shape(type.shape->begin() + 1, type.shape->end());
  std::ranges::replace(entry_shape, unknown_dim, 1);
  return b.full(type.dtype, b.join_lists({b.shape_of(list), entry_shape}), 0);
}

}  // namespace tl::mslite
