// Writes a Program. Each step infers its types at once, and throws `invalid` for operands that do not fit.
#pragma once

#include <functional>
#include <initializer_list>
#include <limits>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "program/program.h"

namespace tl {

// A lowering asked for a rank, size or constant that is not known. Opening a file passes over such a node in silence;
// for a run it is unsupported.
class NotKnown : public Error {
 public:
  explicit NotKnown(std::string cause) : Error(ErrorKind::unsupported, std::move(cause)) {}
};

// A variable, or a number that takes the type of the other operand.
struct Term {
  Term(Var value) : variable(value) {}
  template <class Number>
    requires std::is_arithmetic_v<Number>
  Term(Number value) : number(static_cast<double>(value)) {}

  Var variable;
  double number = 0;
};

// Integers that are written out, or that a variable of rank 1 or 0 holds.
struct IntegerList {
  IntegerList(Var value) : variable(value) {}
  IntegerList(prim::Integers values) : numbers(std::move(values)) {}
  IntegerList(std::initializer_list<std::int64_t> values) : numbers(values) {}

  Var variable;
  prim::Integers numbers;
};

// Bounds for a slice that runs to the end of its axis, forwards or backwards.
inline constexpr std::int64_t slice_end = std::numeric_limits<std::int64_t>::max();
inline constexpr std::int64_t slice_reverse_end = std::numeric_limits<std::int64_t>::min();

// Axes may be negative in every method but emit. Transposes are merged, and moved past elementwise steps and Concat,
// so a channels-first format wraps each spatial primitive in to_channels_last and to_channels_first at no cost.
class Builder {
 public:
  Builder();
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  ~Builder();

  // Any primitive but Branch, While, ReadState and Unknown. `emit` returns the first result.
  Var emit(Primitive primitive, Vars inputs);
  Vars emit_all(Primitive primitive, Vars inputs);

  // What is known. Those that return no optional throw NotKnown, except type and dtype.
  TensorType type(Var x) const;
  DType dtype(Var x) const;
  std::int64_t rank(Var x) const;
  Shape dims(Var x) const;  // May hold unknown_dim.
  Shape static_shape(Var x) const;
  std::int64_t dim(Var x, std::int64_t axis) const;
  std::int64_t axis(Var x, std::int64_t axis) const;  // Made non-negative, and checked.
  bool is_constant(Var x) const;                      // Computed from constants alone, whatever its size.
  // Elements are known for small constants, and for what shape arithmetic makes of them and of known dimensions.
  std::optional<Tensor> known_tensor(Var x);
  Tensor tensor(Var x);
  prim::Integers integers(Var x);
  std::vector<double> reals(Var x);
  std::int64_t integer(Var x);  // x has one element.
  double real(Var x);

  // Constants.
  Var constant(Tensor tensor);
  Var lazy_constant(TensorType type, LoadTensor load);
  Var scalar(DType dtype, double value);
  Var scalar_like(Var x, double value) { return scalar(dtype(x), value); }
  Var index(std::int64_t value);        // An int64 scalar.
  Var list(const IntegerList& values);  // int64, of rank 1.
  Var full(DType dtype, const IntegerList& shape, double value);

  // Elementwise.
  Var unary(prim::UnaryOp op, Var x, double alpha = 1, double beta = 0);
  Var binary(prim::BinaryOp op, Term a, Term b);
  Var add(Term a, Term b) { return binary(prim::BinaryOp::add, a, b); }
  Var subtract(Term a, Term b) { return binary(prim::BinaryOp::subtract, a, b); }
  Var multiply(Term a, Term b) { return binary(prim::BinaryOp::multiply, a, b); }
  Var divide(Term a, Term b) { return binary(prim::BinaryOp::divide, a, b); }
  Var maximum(Term a, Term b) { return binary(prim::BinaryOp::maximum, a, b); }
  Var minimum(Term a, Term b) { return binary(prim::BinaryOp::minimum, a, b); }
  Var equal(Term a, Term b) { return binary(prim::BinaryOp::equal, a, b); }
  Var less(Term a, Term b) { return binary(prim::BinaryOp::less, a, b); }
  Var less_equal(Term a, Term b) { return binary(prim::BinaryOp::less_equal, a, b); }
  Var logical_and(Var a, Var b) { return binary(prim::BinaryOp::logical_and, a, b); }
  Var round(Var x, prim::Rounding rounding);
  Var clamp(Var x, double low, double high);
  Var select(Var condition, Term if_true, Term if_false);
  Var convert(Var x, DType to);  // With Convert's defaults; x itself if it has that type.

  // Shapes and movement. All work with unknown dimensions; most need the rank.
  Var shape_of(Var x);
  Var sizes_of(Var x, const prim::Integers& axes);  // Those entries of the shape.
  Var reshape(Var x, const IntegerList& shape);
  Var transpose(Var x, prim::Integers order);
  Var move_axis(Var x, std::int64_t from, std::int64_t to);
  Var to_channels_last(Var x) { return move_axis(x, 1, -1); }
  Var to_channels_first(Var x) { return move_axis(x, -1, 1); }
  Var slice(Var x, prim::Integers axes, const IntegerList& starts, const IntegerList& ends, const IntegerList& steps);
  Var slice(Var x, std::int64_t axis, std::int64_t start, std::int64_t end, std::int64_t step = 1);
  Var concat(Vars parts, std::int64_t axis);
  Var join_lists(const std::vector<IntegerList>& lists);  // join_lists({sizes_of(x, {0}), {-1, 4}})
  Var pad(Var x, const IntegerList& before, const IntegerList& after, prim::PadMode mode = prim::PadMode::constant,
          Var value = {});
  Var broadcast(Var x, const IntegerList& shape);
  Var gather(Var x, Var indices, std::int64_t axis);
  Var iota(Var count);  // int64 0, 1, ... count - 1

  // The axes may come in any order, and repeat.
  Var reduce(prim::ReduceOp op, Var x, prim::Integers axes, bool keep_dims);
  Var softmax(Var x, std::int64_t axis, bool is_log = false);

  // Control. The functions write the blocks, and may use any variable made so far. A loop's are called again, with
  // fewer dimensions known, if a carried shape turns out to change.
  using WriteBranch = std::function<Vars(std::size_t index)>;
  using WriteBlock = std::function<Vars(const Vars& carried)>;
  using WriteStep = std::function<Vars(Var step, const Vars& carried)>;
  Vars branch(Var selector, std::size_t count, const WriteBranch& write);
  Vars while_loop(const Vars& initial, const WriteBlock& condition, const WriteBlock& body,
                  std::vector<prim::Scan> scans = {});
  // A loop of `count` steps (one element), whose scans have known sizes if the count is known. `step` is an int64
  // scalar.
  Vars repeat(Var count, const Vars& initial, const WriteStep& body, std::vector<prim::Scan> scans = {});
  void require(Var condition, std::string_view message, ErrorKind kind = ErrorKind::unpredictable);
  // `type` is what every value of the state fits; `initial` may be none.
  Var read_state(std::string_view name, TensorType type, Var initial);
  void write_state(std::string_view name, Var x);

  // For the driver of a lowering.
  Var parameter(TensorType type);
  Var unknown(TensorType type);
  void refine(Var x, const TensorType& stated);  // Takes from `stated` what x's type leaves open.
  NodeId exchange_node(NodeId node);             // The node that further instructions are part of.
  void bind(ValueId value, Var x);
  Program finish(Vars results);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tl
