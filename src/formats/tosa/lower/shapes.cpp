// Lists of sizes are known before a run, so these are computed here.
#include <algorithm>
#include <array>
#include <bit>

#include "formats/tosa/lower/operands.h"

namespace tl::tosa {
namespace {

using Size = std::int64_t;

// 0.80 makes a lone size a scalar.
void set_sizes(NodeLowering& n, const prim::Integers& sizes) {
  const bool is_scalar = sizes.size() == 1 && n.stated_output_type().shape == Shape{};
  n.set_output(n.b.constant(Tensor::of_integers(DType::int64, is_scalar ? Shape{} : Shape{std::ssize(sizes)}, sizes)));
}

void lower_pairs(NodeLowering& n, Size (*combine)(Size, Size)) {
  prim::Integers sizes = n.b.integers(n.input(0));
  std::ranges::transform(sizes, size_list(n, 1, "input2", sizes.size()), sizes.begin(), combine);
  set_sizes(n, sizes);
}

template <Size (*combine)(Size, Size)>
void pairs(NodeLowering& n) {
  lower_pairs(n, combine);
}

template <Size (*change)(Size)>
void each(NodeLowering& n) {
  prim::Integers sizes = n.b.integers(n.input(0));
  std::ranges::transform(sizes, sizes.begin(), change);
  set_sizes(n, sizes);
}

Size at_least(Size size, Size least) {
  if (size < least) fail_invalid("a size is ", size, ", but must be at least ", least);
  return size;
}

Size subtract(Size a, Size b) { return checked_add(a, checked_multiply(b, -1)); }
Size larger(Size a, Size b) { return std::max(a, b); }
Size smaller(Size a, Size b) { return std::min(a, b); }
Size divide_down(Size a, Size b) { return at_least(a, 0) / at_least(b, 1); }
Size modulo(Size a, Size b) { return at_least(a, 0) % at_least(b, 1); }
Size divide_up(Size a, Size b) { return divide_down(a, b) + (modulo(a, b) == 0 ? 0 : 1); }
Size log2_down(Size a) { return std::bit_width(static_cast<std::uint64_t>(at_least(a, 1))) - 1; }
Size log2_up(Size a) { return std::bit_width(static_cast<std::uint64_t>(at_least(a, 1) - 1)); }
Size power_of_two(Size a) {
  if (at_least(a, 0) > 62) fail_invalid("2 to the power of ", a, " is no size");
  return Size{1} << a;
}

void lower_dim(NodeLowering& n) {
  const Var size = n.b.sizes_of(n.input(0), {axis_of(n, n.input(0))});
  n.set_output(n.stated_output_type().shape == Shape{} ? n.b.reshape(size, prim::Integers{}) : size);
}

void lower_concat_shape(NodeLowering& n) {
  prim::Integers sizes;
  for (const Var part : n.inputs()) sizes.append_range(n.b.integers(part));
  set_sizes(n, sizes);
}

void lower_slice_shape(NodeLowering& n) {
  const prim::Integers sizes = n.b.integers(n.input(0));
  const Size start = at_least(n.b.integer(n.input(1)), 0);
  const Size end = start + at_least(n.b.integer(n.input(2)), 1);
  if (end > std::ssize(sizes))
    fail_invalid("the slice ends at ", end, ", but the list has ", counted(sizes.size(), "size"));
  set_sizes(n, {sizes.begin() + static_cast<std::ptrdiff_t>(start), sizes.begin() + static_cast<std::ptrdiff_t>(end)});
}

void lower_assert_equal_shape(NodeLowering& n) {
  const bool allows_ones = n.boolean("allow_broadcast");
  const prim::Integers first = n.b.integers(n.input(0));
  const prim::Integers second = n.b.integers(n.input(1));
  if (!std::ranges::equal(first, second,
                          [&](Size a, Size b) { return a == b || (allows_ones && (a == 1 || b == 1)); })) {
    fail_invalid("the shapes ", shape_text(first), " and ", shape_text(second), " do not agree");
  }
}

constexpr auto shapes_operators = std::to_array<OperatorRule>({
    {"ADD_SHAPE", pairs<checked_add>},
    {"ASSERT_EQUAL_SHAPE", lower_assert_equal_shape},
    {"CONCAT_SHAPE", lower_concat_shape},
    {"DIM", lower_dim},
    {"DIV_CEIL_SHAPE", pairs<divide_up>},
    {"DIV_FLOOR_SHAPE", pairs<divide_down>},
    {"DIV_SHAPE", pairs<divide_down>},
    {"EXP2_SHAPE", each<power_of_two>},
    {"LOG2_CEIL_SHAPE", each<log2_up>},
    {"LOG2_FLOOR_SHAPE", each<log2_down>},
    {"MAX_SHAPE", pairs<larger>},
    {"MIN_SHAPE", pairs<smaller>},
    {"MOD_SHAPE", pairs<modulo>},
    {"MUL_SHAPE", pairs<checked_multiply>},
    {"SLICE_SHAPE", lower_slice_shape},
    {"SUB_SHAPE", pairs<subtract>},
});

}  // namespace

OperatorRules shape_rules() { return shapes_operators; }

}  // namespace tl::tosa
