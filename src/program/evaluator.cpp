#include "program/evaluator.h"

#include <algorithm>
#include <cmath>

#include "program/rules/operands.h"
#include "program/scalar_arithmetic.h"

namespace tl {
namespace {

using rules::MaybeInteger;
using Place = prim::Integers;

Place place_of(std::size_t index, Dims dims) {
  Place place(dims.size());
  auto rest = static_cast<std::int64_t>(index);
  for (std::size_t axis = dims.size(); axis-- > 0; rest /= dims[axis]) place[axis] = rest % dims[axis];
  return place;
}

// The place may have further leading axes, and wraps around each: this serves broadcasting and tiling too.
std::size_t index_of(Dims place, Dims dims) {
  place = place.last(dims.size());
  std::int64_t index = 0;
  for (std::size_t axis = 0; axis < dims.size(); ++axis) index = index * dims[axis] + place[axis] % dims[axis];
  return static_cast<std::size_t>(index);
}

class Evaluation {
 public:
  Evaluation(std::span<const OperandFacts> operands, const TensorType& type)
      : operands_(operands), result_{.tensor = Tensor(type.dtype, *type.shape)} {
    result_.is_unknown.assign(result_.tensor.size(), true);
  }

  PartialTensor finish() {
    if (!std::ranges::contains(result_.is_unknown, true)) result_.is_unknown.clear();
    return std::move(result_);
  }

  void operator()(const prim::Unary& unary) {
    for (std::size_t i = 0; i < size(); ++i) {
      if (const auto x = integer(0, i)) set_integer(i, apply_to_integer(unary, *x));
      if (const auto x = real(0, i)) set_real(i, apply_to_real(unary, *x));
    }
  }

  void operator()(const prim::Binary& binary) {
    for (std::size_t i = 0; i < size(); ++i) {
      const std::size_t left = broadcast_index(0, i);
      const std::size_t right = broadcast_index(1, i);
      if (const auto a = integer(0, left), b = integer(1, right); a && b) {
        set_integer(i, apply_to_integers(binary.op, *a, *b));
      }
      if (const auto a = real(0, left), b = real(1, right); a && b) set_real(i, apply_to_reals(binary.op, *a, *b));
    }
  }

  void operator()(const prim::Clamp& clamp) {
    for (std::size_t i = 0; i < size(); ++i) {
      if (!operands_.is_known(0, i)) continue;
      const double x = operands_.elements(0).real_at(i);
      const bool is_whole = is_integer(result_.tensor.dtype());
      const double bounded = std::min(std::max(x, is_whole ? std::ceil(clamp.low) : clamp.low),
                                      is_whole ? std::floor(clamp.high) : clamp.high);
      if (bounded == x) {
        copy(i, 0, i);
      } else if (!std::isnan(x)) {
        set_real(i, bounded);
      }
    }
  }

  void operator()(const prim::Select&) {
    for (std::size_t i = 0; i < size(); ++i) {
      const MaybeInteger condition = integer(0, broadcast_index(0, i));
      const std::size_t chosen = condition == 0 ? 2 : 1;
      if (condition) copy(i, chosen, broadcast_index(chosen, i));
    }
  }

  void operator()(const prim::Convert& convert) {
    if (is_real(convert.to) && convert.overflow == prim::Overflow::saturate) return;
    for (std::size_t i = 0; i < size(); ++i) {
      if (const auto x = real(0, i)) set_real(i, is_integer(convert.to) ? rounded(*x, convert.rounding) : *x);
      const MaybeInteger x = integer(0, i);
      if (!x) continue;
      if (is_integer(convert.to) && convert.overflow == prim::Overflow::saturate) {
        set_integer(i, std::clamp(*x, lowest_of(convert.to), highest_of(convert.to)));
      } else if (convert.overflow == prim::Overflow::wrap) {
        result_.tensor.set_integer(i, *x);
        result_.is_unknown[i] = false;
      } else {
        set_integer(i, x);
      }
    }
  }

  void operator()(const prim::ShapeOf&) {
    for (std::size_t i = 0; i < size(); ++i) {
      if (dims(0)[i] >= 0) set_integer(i, dims(0)[i]);
    }
  }

  void operator()(const prim::Reshape&) {
    for (std::size_t i = 0; i < size(); ++i) copy(i, 0, i);
  }

  void operator()(const prim::Broadcast&) { repeat(); }
  void operator()(const prim::Tile&) { repeat(); }

  void operator()(const prim::Transpose& transpose) {
    for (std::size_t i = 0; i < count(0); ++i) {
      const Place from = place_of(i, dims(0));
      Place to;
      for (const std::int64_t axis : transpose.order) to.push_back(from[static_cast<std::size_t>(axis)]);
      copy(index_of(to, shape()), 0, i);
    }
  }

  void operator()(const prim::Slice& slice) {
    for (std::size_t i = 0; i < size(); ++i) {
      Place place = place_of(i, shape());
      for (std::size_t entry = 0; entry < slice.axes.size(); ++entry) {
        const auto axis = static_cast<std::size_t>(slice.axes[entry]);
        const MaybeInteger start = integer(1, entry), end = integer(2, entry), step = integer(3, entry);
        if (!start || !end || !step) return;
        const SliceRange range = slice_range(dims(0)[axis], *start, *end, *step);
        place[axis] = range.first + place[axis] * range.step;
      }
      copy(i, 0, index_of(place, dims(0)));
    }
  }

  void operator()(const prim::Concat& concat) {
    const auto axis = static_cast<std::size_t>(concat.axis);
    std::int64_t offset = 0;
    for (std::size_t part = 0; part < operands_.size(); offset += dims(part++)[axis]) {
      for (std::size_t i = 0; i < count(part); ++i) {
        Place place = place_of(i, dims(part));
        place[axis] += offset;
        copy(index_of(place, shape()), part, i);
      }
    }
  }

  void operator()(const prim::Range&) {
    for (std::size_t i = 0; i < size(); ++i) {
      const auto steps = static_cast<std::int64_t>(i);
      if (const auto start = integer(0, 0), step = integer(2, 0); start && step) {
        const MaybeInteger distance = apply_to_integers(prim::BinaryOp::multiply, steps, *step);
        if (distance) set_integer(i, apply_to_integers(prim::BinaryOp::add, *start, *distance));
      }
      if (const auto start = real(0, 0), step = real(2, 0); start && step) {
        set_real(i, *start + static_cast<double>(steps) * *step);
      }
    }
  }

  void operator()(const prim::Gather& gather) {
    if (gather.batch_rank != 0) return;
    const auto axis = static_cast<std::size_t>(gather.axis);
    for (std::size_t i = 0; i < size(); ++i) {
      Place place = place_of(i, shape());
      const std::size_t entry = index_of(Dims(place).subspan(axis, dims(1).size()), dims(1));
      const MaybeInteger position = position_in(dims(0)[axis], integer(1, entry), gather.bad_index);
      if (!position) continue;
      const auto first = place.begin() + static_cast<std::ptrdiff_t>(axis);
      place.insert(place.erase(first, first + std::ssize(dims(1))), *position);
      copy(i, 0, index_of(place, dims(0)));
    }
  }

  void operator()(const prim::ScatterElements& scatter) { update_vector(scatter.op, scatter.bad_index); }
  void operator()(const prim::ScatterNd& scatter) { update_vector(scatter.op, scatter.bad_index); }

  // Of a whole tensor of integers or booleans.
  void operator()(const prim::Reduce& reduce) {
    using enum prim::BinaryOp;
    if (size() != 1 || count(0) == 0 || reduce.op == prim::ReduceOp::mean) return;
    const prim::BinaryOp op = reduce.op == prim::ReduceOp::sum                                       ? add
                              : reduce.op == prim::ReduceOp::product                                 ? multiply
                              : reduce.op == prim::ReduceOp::max || reduce.op == prim::ReduceOp::any ? maximum
                                                                                                     : minimum;
    MaybeInteger total = integer(0, 0);
    for (std::size_t i = 1; total && i < count(0); ++i) {
      const MaybeInteger next = integer(0, i);
      total = next ? apply_to_integers(op, *total, *next) : std::nullopt;
    }
    set_integer(0, total);
  }

 private:
  std::size_t size() const { return result_.tensor.size(); }
  const Shape& shape() const { return result_.tensor.shape(); }
  const Shape& dims(std::size_t operand) const { return *operands_.shape(operand); }
  std::size_t count(std::size_t operand) const { return static_cast<std::size_t>(element_count(dims(operand))); }
  std::size_t broadcast_index(std::size_t operand, std::size_t index) const {
    return index_of(place_of(index, shape()), dims(operand));
  }

  // At most one of these two gives an element.
  MaybeInteger integer(std::size_t operand, std::size_t index) const {
    if (!operands_.is_known(operand, index) || is_real(operands_.dtype(operand))) return std::nullopt;
    const std::int64_t value = operands_.elements(operand).integer_at(index);
    return value < 0 && operands_.dtype(operand) == DType::uint64 ? std::nullopt : MaybeInteger(value);
  }
  std::optional<double> real(std::size_t operand, std::size_t index) const {
    if (!operands_.is_known(operand, index) || !is_real(operands_.dtype(operand))) return std::nullopt;
    return operands_.elements(operand).real_at(index);
  }

  void set_integer(std::size_t index, MaybeInteger value) {
    if (!value) return;
    result_.tensor.set_integer(index, *value);
    result_.is_unknown[index] = result_.tensor.integer_at(index) != *value;
  }
  void set_real(std::size_t index, std::optional<double> value) {
    if (!value) return;
    result_.tensor.set_real(index, *value);
    result_.is_unknown[index] = false;
  }
  void copy(std::size_t index, std::size_t operand, std::size_t from) {
    result_.is_unknown[index] = !operands_.is_known(operand, from);
    if (result_.is_unknown[index]) return;
    const std::size_t bytes = element_size(result_.tensor.dtype());
    std::ranges::copy(operands_.elements(operand).bytes().subspan(from * bytes, bytes),
                      result_.tensor.bytes().subspan(index * bytes).begin());
  }

  void repeat() {
    for (std::size_t i = 0; i < size(); ++i) copy(i, 0, broadcast_index(0, i));
  }

  static MaybeInteger position_in(std::int64_t size, MaybeInteger index, prim::BadIndex bad_index) {
    const bool wraps = bad_index == prim::BadIndex::wrap_or_unpredictable || bad_index == prim::BadIndex::wrap_or_zero;
    if (!index || *index >= size || *index < (wraps ? -size : 0)) return std::nullopt;
    return *index < 0 ? *index + size : *index;
  }

  void update_vector(prim::ScatterOp op, prim::BadIndex bad_index) {
    if (op != prim::ScatterOp::replace || shape().size() != 1 || count(1) != count(2)) return;
    repeat();
    for (std::size_t i = 0; i < count(1); ++i) {
      const MaybeInteger position = position_in(shape().front(), integer(1, i), bad_index);
      if (!position) {
        result_.is_unknown.assign(size(), true);
        return;
      }
      copy(static_cast<std::size_t>(*position), 2, i);
    }
  }

  rules::Operands operands_;
  PartialTensor result_;
};

}  // namespace

bool is_small(const TensorType& type) {
  if (!type.shape || !(is_integer(type.dtype) || is_real(type.dtype) || type.dtype == DType::boolean)) return false;
  return known_element_count(*type.shape).value_or(most_evaluated_elements + 1) <= most_evaluated_elements;
}

bool can_evaluate(const Primitive& primitive) {
  return std::visit([]<class Kind>(const Kind&) { return std::is_invocable_v<Evaluation, const Kind&>; }, primitive);
}

PartialTensor evaluate_small(const Primitive& primitive, std::span<const OperandFacts> operands,
                             const TensorType& result) {
  Evaluation evaluation(operands, result);
  std::visit(
      [&]<class Kind>(const Kind& kind) {
        if constexpr (std::is_invocable_v<Evaluation, const Kind&>) evaluation(kind);
      },
      primitive);
  return evaluation.finish();
}

}  // namespace tl
