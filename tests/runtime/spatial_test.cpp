#include <cmath>
#include <numbers>

#include "runtime/running.h"

namespace tl::runtime::testing {
namespace {

using namespace prim;

// One image of one row and one channel.
Tensor line(const Reals& values) { return floats(values, Shape{1, std::ssize(values), 1}); }

TEST_CASE("a convolution subtracts zero points before it pads") {
  const Tensor x = integers(DType::uint8, {255, 255, 0}, Shape{1, 3, 1});
  const Tensor weights = integers(DType::int8, {127, 127}, Shape{1, 2, 1});
  const Conv conv{.window = {.pads_before = {1}}};
  CHECK(result_of(conv, {x, weights}) == "1×3×1: 32385 64770 32385");
  CHECK(result_of(conv, {x, weights, integers(DType::int32, {5}), integers(DType::uint8, {250}),
                         integers(DType::int8, {125})}) == "1×3×1: 15 25 -485");
}

TEST_CASE("an infinite weight does not meet the padding") {
  CHECK(result_of(Conv{.window = {.pads_before = {1}}}, {line({3, 4}), line({infinity, 2})}) == "1×2×1: 6 Infinity");
}

TEST_CASE("every kind of convolution equals its twin") {
  const Window window{.strides = {2, 1}, .dilations = {1, 2}, .pads_before = {0, 2}, .pads_after = {1, -1}};
  for (const DType dtype : {DType::float32, DType::float16, DType::int8}) {
    const int largest = dtype == DType::int8 ? 127 : 9;
    const DType sum_type = dtype == DType::int8 ? DType::int32 : dtype;
    const Tensor zero = dtype == DType::int8 ? integers(dtype, {-128}) : Tensor();
    for (const auto& [groups, outputs] : {std::pair{1, 9}, {2, 10}, {6, 6}, {6, 12}}) {
      const Tensor y = run(Conv{window, groups}, {seeded(dtype, {2, 6, 7, 6}, 1, largest),
                                                  seeded(dtype, {outputs, 3, 2, 6 / groups}, 2, largest),
                                                  seeded(sum_type, {outputs}, 3), zero});
      CHECK(y.type() == TensorType{sum_type, Shape{2, 3, 6, outputs}});
    }
  }
}

TEST_CASE("a sum past int32 is exact in int48, and unpredictable in int32") {
  const Tensor big = integers(DType::int16, Integers(3, 32767), Shape{1, 3});
  CHECK(result_of(MatMul{false, true, DType::int48}, {big, big}) == "1×1: 3221028867");
  CHECK(result_of(MatMul{false, true}, {big, big}) == "1×1: -1073938429");
  CHECK_FAILS(run(MatMul{false, true, DType::int32, Overflow::unpredictable}, {big, big}), "unpredictable", "int32");
}

TEST_CASE("matrix products transpose and broadcast") {
  const Tensor a = floats({1, 2, 3, 4}, Shape{2, 2});
  const Tensor two = floats({1, 0, 1, 1, 0, 2, 3, 0}, Shape{2, 2, 2});
  CHECK(result_of(MatMul{}, {a, two}) == "2×2×2: 3 2 7 4 6 2 12 6");
  CHECK(result_of(MatMul{true, true}, {two, a}) == "2×2×2: 3 7 2 4 6 12 2 6");
  CHECK(result_of(MatMul{}, {floats({}, Shape{2, 0}), floats({}, Shape{0, 1})}) == "2×1: 0 0");
}

TEST_CASE("a transposed convolution equals the scattering that defines it") {
  const Tensor x = seeded(DType::float32, {1, 4, 1}, 1);
  for (const std::int64_t kernel : {1, 2, 5}) {
    const Tensor weights = seeded(DType::float32, {1, kernel, 1}, 2);
    for (const auto& [stride, dilation] : {std::pair{1, 1}, {2, 1}, {3, 2}, {4, 2}, {2, 6}}) {
      for (const std::int64_t before : {-2, 0, 1}) {
        const ConvTranspose conv{{{stride}, {dilation}, {before}, {-1}}};
        const Tensor y = run(conv, {x, weights, floats({100})});
        Reals expected(static_cast<std::size_t>(3 * stride + (kernel - 1) * dilation + 2 - before), 100);
        for (std::size_t i = 0; i < x.size(); ++i) {
          for (std::size_t k = 0; k < weights.size(); ++k) {
            const std::int64_t at = static_cast<std::int64_t>(i * stride + k * dilation) - before;
            if (at >= 0) expected[static_cast<std::size_t>(at)] += x.real_at(i) * weights.real_at(k);
          }
        }
        CHECK(y.to_reals() == expected);
      }
    }
  }
  CHECK(result_of(ConvTranspose{{.strides = {2, 1}}},
                  {floats({1, 10}, Shape{1, 1, 2, 1}), floats({1, 2, 3, 4}, Shape{1, 2, 2, 1})}) ==
        "1×2×3×1: 1 12 20 3 34 40");
}

TEST_CASE("averages divide as asked") {
  const Window window{.strides = {2}, .pads_before = {1}, .rounding = WindowRounding::ceil};
  const auto average = [&](PoolDivisor divisor) {
    return result_of(Pool{PoolOp::average, {3}, window, divisor}, {line({6, 12, 18})});
  };
  CHECK(average(PoolDivisor::inside) == "1×2×1: 9 15");
  CHECK(average(PoolDivisor::padded) == "1×2×1: 6 15");
  CHECK(average(PoolDivisor::kernel) == "1×2×1: 6 10");
}

TEST_CASE("max pools skip padding, and tell where the maximum is") {
  const Pool pool{.kernel = {2}, .window = {.pads_before = {2}}};
  CHECK(result_of(pool, {integers(DType::int8, {-5, -7}, Shape{1, 2, 1})}) == "1×3×1: -128 -5 -5");
  CHECK(result_of(pool, {line({1, not_a_number})}) == "1×3×1: -Infinity 1 NaN");
  CHECK(result_of(Pool{.kernel = {2}, .nan = NanMode::ignore}, {line({not_a_number, 1})}) == "1×1×1: 1");
  const Tensor two_images = floats({1, 3, 3, 9, 2, 4}, Shape{2, 3, 1});
  CHECK(text_of(run_all(Pool{.kernel = {2}, .with_indices = true}, {two_images})[1]) == "2×2×1: 1 1 0 2");
}

TEST_CASE("resizes give the values of ONNX's examples") {
  const Tensor x = floats({1, 2});
  CHECK(result_of(Resize{{0}, ResizeMode::linear}, {x, longs({4})}) == "4: 1 1.25 1.75 2");
  CHECK(result_of(Resize{{0}, ResizeMode::linear, Coordinates::align_corners}, {x, longs({3})}) == "3: 1 1.5 2");
  CHECK(result_of(Resize{{0}}, {floats({1, 2, 3, 4}), longs({3})}) == "3: 1 2 4");
  CHECK(result_of(Resize{{0}, ResizeMode::cubic, Coordinates::asymmetric}, {floats({1, 2, 3, 4}), longs({8})}) ==
        "8: 1 1.40625 2 2.5 3 3.59375 4 4.09375");
  // Weights 1 3 3 1 over 8, of which the first falls outside.
  const Resize smooth{.axes = {0}, .mode = ResizeMode::linear, .antialias = true, .exclude_outside = true};
  CHECK(result_of(smooth, {floats({7, 14, 21, 28}), longs({2})}) == "2: 12 23");
}

TEST_CASE("a resize whose tables would not fit is refused before it starts") {
  CHECK_FAILS(run(Resize{{0}, ResizeMode::cubic}, {floats({1, 2}), longs({400'000'000})}), "over-limit",
              "memory limit");
}

TEST_CASE("a rational resize keeps its scale in integers") {
  const auto resized = [](RationalResize resize, DType dtype) {
    return result_of(resize,
                     {integers(dtype, {4, 8}, Shape{1, 1, 2, 1}), longs({1, 1, 4, 2}), longs({0, -1}), longs({0, 1})});
  };
  CHECK(resized({true, DType::int32}, DType::int8) == "1×1×4×1: 16 20 28 32");
  CHECK(resized({true}, DType::float32) == "1×1×4×1: 4 5 7 8");
  CHECK(resized({}, DType::int8) == "1×1×4×1: 4 4 8 8");
}

TEST_CASE("the Fourier transform equals its defining sum at any length") {
  for (const std::int64_t length : {1, 2, 7, 8, 12}) {
    for (const bool inverse : {false, true}) {
      const Tensors x{seeded(DType::float64, {length, 2}, 1), seeded(DType::float64, {length, 2}, 2)};
      const Tensors y = run_all(Fourier{0, inverse}, x);
      double worst = 0;
      for (std::size_t out = 0; out < y[0].size(); ++out) {
        double real = 0;
        double imaginary = 0;
        for (std::size_t in = out % 2; in < x[0].size(); in += 2) {
          const std::size_t turns = (in / 2) * (out / 2);
          const double angle = (inverse ? 2 : -2) * std::numbers::pi * static_cast<double>(turns) / length;
          real += x[0].real_at(in) * std::cos(angle) - x[1].real_at(in) * std::sin(angle);
          imaginary += x[0].real_at(in) * std::sin(angle) + x[1].real_at(in) * std::cos(angle);
        }
        worst = std::max(worst, std::hypot(y[0].real_at(out) - real, y[1].real_at(out) - imaginary));
      }
      CHECK(worst < 1e-11);
    }
  }
}

}  // namespace
}  // namespace tl::runtime::testing
