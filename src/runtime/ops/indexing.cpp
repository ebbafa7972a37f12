// Each of these first turns its indices into places: numbers of equal slices of the data, or `nowhere`.
#include <cstring>

#include "runtime/ops/arrange.h"
#include "runtime/ops/binary.h"
#include "runtime/ops/ops.h"

namespace tl::runtime {
namespace {

using Places = std::vector<Integer>;

Places indices_of(const Tensor& indices) {
  Places values(indices.size());
  read_elements(indices, 0, values);
  if (indices.dtype() != DType::uint64) return values;
  for (Integer& value : values) value = value < 0 ? highest_of(DType::int64) : value;
  return values;
}

Integer resolved(Integer index, Integer size, prim::BadIndex rule) {
  const bool wraps = rule == prim::BadIndex::wrap_or_unpredictable || rule == prim::BadIndex::wrap_or_zero;
  const Integer place = index < 0 && wraps ? index + size : index;
  if (place >= 0 && place < size) return place;
  if (rule == prim::BadIndex::zero || rule == prim::BadIndex::wrap_or_zero) return nowhere;
  fail_unpredictable("the index ", index, " is outside an axis of ", size);
}

// Of single elements: each index replaces one coordinate of its own position.
Places element_places(const Tensor& x, const Tensor& indices, std::size_t axis, prim::BadIndex rule) {
  kernels::Strides strides = kernels::dense_strides(x.shape());
  const Integer axis_stride = std::exchange(strides[axis], 0);
  Places places = indices_of(indices);
  for (kernels::RowWalk walk(indices.shape(), {strides}); walk.next();) {
    Integer rest = walk.offset(0);
    for (Integer& place : std::span(places).subspan(walk.done(), walk.length())) {
      place = resolved(place, x.shape()[axis], rule);
      if (place != nowhere) place = place * axis_stride + rest;
      rest += walk.step(0);
    }
  }
  return places;
}

struct Slices {
  Places places;
  std::size_t length;
};

// Each row of the indices gives the leading coordinates of a slice, after those of the batch.
Slices coordinate_slices(const Tensor& x, const Tensor& indices, std::size_t batch_rank, prim::BadIndex rule) {
  const Shape& shape = indices.shape();
  const auto depth = static_cast<std::size_t>(shape.back());
  const std::size_t per_batch = size_of_axes(shape, batch_rank, shape.size() - 1);
  const Places coordinates = indices_of(indices);
  Slices slices{Places(size_of_axes(shape, 0, shape.size() - 1)),
                size_of_axes(x.shape(), batch_rank + depth, x.shape().size())};
  for (std::size_t row = 0; row < slices.places.size(); ++row) {
    auto place = static_cast<Integer>(row / per_batch);
    for (std::size_t i = 0; i < depth && place != nowhere; ++i) {
      const Integer size = x.shape()[batch_rank + i];
      const Integer coordinate = resolved(coordinates[row * depth + i], size, rule);
      place = coordinate == nowhere ? nowhere : wrapping_add(wrapping_multiply(place, size), coordinate);
    }
    slices.places[row] = place;
  }
  return slices;
}

Tensor gathered(const Call& call, const Slices& slices) {
  Tensor result = zeros(call.type());
  copy_slices(call[0], slices.places, slices.length, result);
  return result;
}

prim::BinaryOp binary_op_of(prim::ScatterOp op) {
  switch (op) {
    case prim::ScatterOp::add: return prim::BinaryOp::add;
    case prim::ScatterOp::multiply: return prim::BinaryOp::multiply;
    case prim::ScatterOp::minimum: return prim::BinaryOp::minimum;
    default: return prim::BinaryOp::maximum;
  }
}

void merge(prim::BinaryOp op, const Tensor& updates, std::size_t from, Tensor& result, std::size_t to) {
  const DType dtype = result.dtype();
  if (is_real(dtype)) return result.set_real(to, real_result({op}, dtype, result.real_at(to), updates.real_at(from)));
  // Saturating makes the sum of booleans their "or".
  const IntegerType type(dtype, dtype == DType::boolean ? prim::Overflow::saturate : prim::Overflow::wrap);
  result.set_integer(to, integer_result(op, type, result.integer_at(to), updates.integer_at(from)));
}

Tensor scattered(const Call& call, const Slices& slices, prim::ScatterOp op) {
  const Tensor& updates = call[2];
  Tensor result = take(call.operands[0]);
  const std::size_t bytes = slices.length * element_size(result.dtype());
  const bool only_once = op == prim::ScatterOp::replace_once;
  std::vector<bool> was_written(only_once ? result.size() / slices.length : 0);
  for (std::size_t from = 0; from < slices.places.size(); ++from) {
    if (slices.places[from] == nowhere) continue;
    const auto to = static_cast<std::size_t>(slices.places[from]);
    if (only_once) {
      if (was_written[to]) fail_unpredictable("two updates have the same index");
      was_written[to] = true;
    }
    if (only_once || op == prim::ScatterOp::replace) {
      std::memcpy(&result.bytes()[to * bytes], &updates.bytes()[from * bytes], bytes);
      continue;
    }
    for (std::size_t i = 0; i < slices.length; ++i) {
      merge(binary_op_of(op), updates, from * slices.length + i, result, to * slices.length + i);
    }
  }
  return result;
}

}  // namespace

Tensor evaluate(const prim::Gather& gather, const Call& call) {
  const Tensor& x = call[0];
  const auto axis = static_cast<std::size_t>(gather.axis);
  const AroundAxis around(x.shape(), axis);
  Places indices = indices_of(call[1]);
  for (Integer& index : indices) index = resolved(index, x.shape()[axis], gather.bad_index);

  const std::size_t batches = size_of_axes(x.shape(), 0, static_cast<std::size_t>(gather.batch_rank));
  Tensor result = zeros(call.type());
  Places places(indices.size() / batches);
  for (std::size_t outer = 0; outer < around.outer; ++outer) {
    const Integer* own = &indices[outer / (around.outer / batches) * places.size()];
    const auto first = static_cast<Integer>(outer) * x.shape()[axis];
    for (std::size_t i = 0; i < places.size(); ++i) places[i] = own[i] == nowhere ? nowhere : first + own[i];
    copy_slices(x, places, around.inner, result, outer * places.size());
  }
  return result;
}

Tensor evaluate(const prim::GatherElements& gather, const Call& call) {
  return gathered(call, {element_places(call[0], call[1], static_cast<std::size_t>(gather.axis), gather.bad_index), 1});
}

Tensor evaluate(const prim::GatherNd& gather, const Call& call) {
  return gathered(call,
                  coordinate_slices(call[0], call[1], static_cast<std::size_t>(gather.batch_rank), gather.bad_index));
}

Tensor evaluate(const prim::ScatterElements& scatter, const Call& call) {
  const auto axis = static_cast<std::size_t>(scatter.axis);
  return scattered(call, {element_places(call[0], call[1], axis, scatter.bad_index), 1}, scatter.op);
}

Tensor evaluate(const prim::ScatterNd& scatter, const Call& call) {
  return scattered(call, coordinate_slices(call[0], call[1], 0, scatter.bad_index), scatter.op);
}

Tensor evaluate(const prim::NonZero& /*non_zero*/, const Call& call) {
  const Tensor& x = call[0];
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (x.real_at(i) != 0) found.push_back(i);
  }
  Tensor result(DType::int64, {std::ssize(x.shape()), std::ssize(found)});
  const std::span<Integer> coordinates = result.elements<Integer>();
  for (std::size_t i = 0; i < found.size(); ++i) {
    auto rest = static_cast<Integer>(found[i]);
    for (std::size_t axis = x.shape().size(); axis-- > 0; rest /= x.shape()[axis]) {
      coordinates[axis * found.size() + i] = rest % x.shape()[axis];
    }
  }
  return result;
}

}  // namespace tl::runtime
