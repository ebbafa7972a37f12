#include <cmath>
#include <numeric>

#include "runtime/ops/arrange.h"
#include "runtime/ops/integer_type.h"
#include "runtime/ops/ops.h"
#include "runtime/ops/ranking.h"
#include "runtime/ops/rows.h"

namespace tl::runtime {
namespace {

using prim::ReduceOp;

// change(row) works on a copy of each row, and returns the part of it that is that row's result.
template <class Number, class Change>
void map_rows(const Rows& rows, Tensor& result, const Change& change) {
  std::vector<Number> row(rows.length());
  for (std::size_t index = 0; index < rows.count(); ++index) {
    const std::span<Number> elements(row.data(), rows.length());
    read_elements(rows.tensor(), index * rows.length(), elements);
    const std::span<const Number> changed = change(elements);
    write_elements(changed, result, index * changed.size());
  }
}

double real_total(ReduceOp op, std::span<const double> row) {
  if (op == ReduceOp::product) return std::accumulate(row.begin(), row.end(), 1.0, std::multiplies());
  // From -0, so that a sum of negative zeros keeps its sign.
  const double sum = std::accumulate(row.begin(), row.end(), row.empty() ? 0.0 : -0.0);
  return op == ReduceOp::mean ? sum / static_cast<double>(row.size()) : sum;
}

Integer integer_total(ReduceOp op, const IntegerType& type, std::span<const Integer> row) {
  Integer total = op == ReduceOp::product ? 1 : 0;
  for (const Integer value : row)
    total = op == ReduceOp::product ? type.multiply(total, value) : type.add(total, value);
  return op == ReduceOp::mean && !row.empty() ? type.divide(total, std::ssize(row)) : total;
}

// The index in each row of its best element. The rows are not empty.
prim::Integers best_of_rows(const Rows& rows, const prim::ArgReduce& choice) {
  prim::Integers best(rows.count());
  std::vector<Integer> keys(rows.length());
  const bool is_real_row = is_real(rows.tensor().dtype());
  for (std::size_t row = 0; row < rows.count(); ++row) {
    const std::size_t first = row * rows.length();
    read_ranks(rows.tensor(), first, choice.largest, choice.nan, keys);
    auto found = std::ranges::max_element(keys);
    if (choice.last && !(is_real_row && std::isnan(rows.tensor().real_at(first + (found - keys.begin()))))) {
      found = std::find(keys.rbegin(), keys.rend(), *found).base() - 1;
    }
    best[row] = found - keys.begin();
  }
  return best;
}

Tensor extremes(const Rows& rows, bool largest, prim::NanMode nan, const TensorType& type) {
  if (rows.length() == 0) return broadcast_to(worst_element(type.dtype, largest), *type.shape);
  prim::Integers places = best_of_rows(rows, {.largest = largest, .nan = nan});
  for (std::size_t row = 0; row < places.size(); ++row) places[row] += static_cast<Integer>(row) * rows.length();
  Tensor result = zeros(type);
  copy_slices(rows.tensor(), places, 1, result);
  return result;
}

template <class Number, class Add>
std::span<Number> accumulated(const prim::CumulativeSum& sum, std::span<Number> row, const Add& add) {
  Number total = 0;
  for (std::size_t i = 0; i < row.size(); ++i) {
    Number& element = row[sum.reverse ? row.size() - 1 - i : i];
    const Number before = std::exchange(total, add(total, element));
    element = sum.exclusive ? before : total;
  }
  return row;
}

}  // namespace

Tensor evaluate(const prim::Reduce& reduce, const Call& call) {
  const Rows rows(call[0], reduce.axes);
  if (reduce.op == ReduceOp::max || reduce.op == ReduceOp::any) return extremes(rows, true, reduce.nan, call.type());
  if (reduce.op == ReduceOp::min || reduce.op == ReduceOp::all) return extremes(rows, false, reduce.nan, call.type());
  Tensor result = zeros(call.type());
  if (is_real(result.dtype())) {
    double total = 0;
    map_rows<double>(rows, result, [&](auto row) { return std::span(&(total = real_total(reduce.op, row)), 1); });
  } else {
    const bool sums_wide = reduce.op == ReduceOp::mean && result.dtype() != DType::uint64;
    const IntegerType type(sums_wide ? DType::int64 : result.dtype(), reduce.overflow);
    Integer total = 0;
    map_rows<Integer>(rows, result,
                      [&](auto row) { return std::span(&(total = integer_total(reduce.op, type, row)), 1); });
  }
  return result;
}

Tensor evaluate(const prim::ArgReduce& reduce, const Call& call) {
  const Rows rows(call[0], {reduce.axis});
  return Tensor::of_integers(DType::int64, call.shape(), best_of_rows(rows, reduce));
}

Tensor evaluate(const prim::CumulativeSum& sum, const Call& call) {
  const Rows rows(call[0], {sum.axis});
  Tensor result = rows.make_result(call.type().dtype, rows.length());
  if (is_real(result.dtype())) {
    map_rows<double>(rows, result, [&](auto row) { return accumulated(sum, row, std::plus()); });
  } else {
    map_rows<Integer>(rows, result, [&](auto row) { return accumulated(sum, row, wrapping_add); });
  }
  return rows.restored(std::move(result));
}

Tensors evaluate(const prim::TopK& top, const Call& call) {
  const Rows rows(call[0], {top.axis});
  const auto kept = static_cast<std::size_t>(call.shape()[static_cast<std::size_t>(top.axis)]);
  Tensor values = rows.make_result(call.type().dtype, kept);
  Tensor indices = rows.make_result(DType::int64, kept);
  const prim::NanMode nan_is_largest = top.largest ? prim::NanMode::propagate : prim::NanMode::ignore;
  std::vector<Integer> keys(rows.length());
  prim::Integers order(rows.length());
  const std::span<Integer> best(order.data(), kept);
  for (std::size_t row = 0; row < rows.count(); ++row) {
    read_ranks(rows.tensor(), row * rows.length(), top.largest, nan_is_largest, keys);
    std::iota(order.begin(), order.end(), 0);
    std::partial_sort(order.begin(), order.begin() + std::ssize(best), order.end(),
                      [&](std::size_t a, std::size_t b) { return keys[a] != keys[b] ? keys[a] > keys[b] : a < b; });
    if (top.in_index_order) std::ranges::sort(best);
    write_elements(best, indices, row * kept);
    for (Integer& place : best) place += static_cast<Integer>(row) * rows.length();
    copy_slices(rows.tensor(), best, 1, values, row * kept);
  }
  return tensors_of(rows.restored(std::move(values)), rows.restored(std::move(indices)));
}

Tensor evaluate(const prim::Softmax& softmax, const Call& call) {
  const Rows rows(call[0], {softmax.axis});
  Tensor result = rows.make_result(call.type().dtype, rows.length());
  map_rows<double>(rows, result, [&](std::span<double> row) {
    const auto best = std::ranges::max_element(row);
    const double largest = *best;
    // Kept apart from the 1 that the largest gives, which would swallow a tiny rest.
    double rest = std::isfinite(largest) ? 0 : std::nan("");
    for (double& element : row) {
      const double power = std::exp(element - largest);
      element = softmax.is_log ? element - largest : power;
      if (&element != &*best) rest += power;
    }
    const double log_sum = std::log1p(rest);
    for (double& element : row) element = softmax.is_log ? element - log_sum : element / (1 + rest);
    return row;
  });
  return rows.restored(std::move(result));
}

}  // namespace tl::runtime
