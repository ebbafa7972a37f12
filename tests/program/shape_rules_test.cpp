#include "program/shape_rules.h"

#include "program/building.h"
#include "program/window_geometry.h"

namespace tl::testing {
namespace {

using prim::Padding;
using prim::WindowRounding;

WindowAxis axis_of(const prim::Window& window, std::int64_t size, std::int64_t kernel) {
  return window_geometry(window, Shape{size}, Shape{kernel}).front();
}

TEST_CASE("broadcasting keeps what is known") {
  CHECK(broadcast_shapes(Shape{-1, 1, 4}, Shape{3, -1}) == Shape{-1, 3, 4});
  CHECK(broadcast_shapes(Shape{1, 0}, Shape{-1, 1}) == Shape{-1, 0});
  CHECK_FAILS(broadcast_shapes(Shape{2, 3}, Shape{2}), "invalid", "2×3 and 2 do not broadcast");
}

TEST_CASE("slices follow Python") {
  const auto taken = [](std::int64_t size, std::int64_t start, std::int64_t end, std::int64_t step) {
    const SliceRange range = slice_range(size, start, end, step);
    return Shape{range.first, range.count};
  };
  CHECK(taken(10, -3, slice_end, 2) == Shape{7, 2});
  CHECK(taken(10, slice_end, slice_reverse_end, -3) == Shape{9, 4});
  CHECK(taken(10, 4, 0, slice_reverse_end) == Shape{4, 1});
  CHECK(taken(10, 5, 2, 1) == Shape{0, 0});
  CHECK(taken(0, -1, slice_reverse_end, -1) == Shape{0, 0});
  CHECK_FAILS(slice_range(3, 0, 3, 0), "invalid", "step of 0");
}

TEST_CASE("windows round and pad as they are told") {
  CHECK(axis_of({.strides = {2}}, 6, 3).output == 2);
  CHECK(axis_of({.strides = {2}, .rounding = WindowRounding::ceil}, 6, 3).output == 3);
  const prim::Window padded{
      .strides = {2}, .pads_before = {1}, .pads_after = {1}, .rounding = WindowRounding::ceil_inside};
  CHECK(axis_of(padded, 3, 2).output == 2);
  CHECK(axis_of({.strides = {2}, .padding = Padding::same_upper}, 6, 3).pad_after == 1);
  CHECK(axis_of({.strides = {2}, .padding = Padding::same_lower}, 6, 3).pad_before == 1);
  CHECK_FAILS(axis_of({.strides = {2}, .rounding = WindowRounding::exact}, 6, 3), "invalid", "does not end");
  CHECK_FAILS(axis_of({.dilations = {3}}, 6, 3), "invalid", "does not fit");
  CHECK_FAILS(axis_of({.strides = {0}}, 6, 3), "invalid", "stride is 0");
}

TEST_CASE("convolutions check their operands and pass unknown sizes on") {
  Builder b;
  const Var x = input(b, {-1, 9, -1, 6});
  const prim::Window window{.strides = {2, 1}, .pads_before = {1, 0}, .pads_after = {0, 2}};
  CHECK(text_of(b, b.emit(prim::Conv{window, 2}, {x, input(b, {8, 3, 2, 3})})) == "float32 ?×4×?×8");
  CHECK(text_of(b, b.emit(prim::ConvTranspose{window}, {x, input(b, {5, 3, 2, 6})})) == "float32 ?×18×?×5");
  CHECK_FAILS(b.emit(prim::Conv{}, {x, input(b, {8, 3, 2, 3})}), "invalid", "6 and 3");
  CHECK_FAILS(b.emit(prim::Conv{}, {x, input(b, {8, 1, 1, 6}), input(b, {7})}), "invalid", "bias has 7");
  CHECK_FAILS(b.emit(prim::Conv{}, {x, input(b, {8, 1, 1, 6}, DType::int8)}), "invalid", "int8 where reals");
  CHECK_FAILS(b.emit(prim::Conv{}, {x}), "invalid", "missing");
}

TEST_CASE("a reshape finds the rest beside an unknown axis that it copies") {
  Builder b;
  const Var x = input(b, {-1, 4, 6});
  CHECK(b.dims(b.emit(prim::Reshape{.zero_copies = true}, {x, b.list({0, -1, 2})})) == Shape{-1, 12, 2});
  CHECK_FAILS(b.reshape(input(b, {4, 6}), {5, -1}), "invalid", "cannot be reshaped");
  CHECK_FAILS(b.reshape(x, {-1, -1}), "invalid", "more than one");
}

TEST_CASE("sizes that cannot be counted are over a limit") {
  Builder b;
  const std::int64_t huge = std::int64_t{1} << 40;
  CHECK_FAILS(b.broadcast(input(b, {1}), {huge, huge}), "over-limit", "64 bits");
  CHECK_FAILS(b.reshape(input(b, {1}), Shape(33, 1)), "over-limit", "rank");
}

}  // namespace
}  // namespace tl::testing
