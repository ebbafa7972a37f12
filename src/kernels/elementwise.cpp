#include "kernels/elementwise.h"

#include "kernels/simd.h"
#include "kernels/strided.h"

namespace tl::kernels {
namespace {

// Stores value(Vector{}, index) for each index, a vector at a time and then a float at a time.
template <class Value>
[[gnu::always_inline]] inline void fill_row(float* row, std::size_t length, Bounds<float> bounds, Value value) {
  const auto low = splat<Float4>(bounds.low);
  const auto high = splat<Float4>(bounds.high);
  std::size_t i = 0;
  for (; i + lanes <= length; i += lanes) store(row + i, clamped(value(Float4{}, i), low, high));
#pragma clang loop vectorize(disable) unroll(disable)
  for (; i < length; ++i) row[i] = clamped(value(0.0F, i), bounds.low, bounds.high);
}

// Along a row of a broadcast, each operand either advances by one element or stands still.
template <class Operation>
void combine_rows(RowWalk& walk, const float* a, const float* b, Bounds<float> bounds, float* output,
                  Operation operation) {
  while (walk.next()) {
    const float* x = a + walk.offset(0);
    const float* y = b + walk.offset(1);
    float* row = output + walk.done();
    if (walk.step(0) == 0) {
      fill_row(row, walk.length(), bounds,
               [=, first = *x]<class V>(V, std::size_t i) { return operation(splat<V>(first), load<V>(y + i)); });
    } else if (walk.step(1) == 0) {
      fill_row(row, walk.length(), bounds,
               [=, second = *y]<class V>(V, std::size_t i) { return operation(load<V>(x + i), splat<V>(second)); });
    } else {
      fill_row(row, walk.length(), bounds,
               [=]<class V>(V, std::size_t i) { return operation(load<V>(x + i), load<V>(y + i)); });
    }
  }
}

}  // namespace

void combine(Arithmetic arithmetic, FloatOperand a, FloatOperand b, Dims shape, Bounds<float> bounds,
             std::span<float> output) {
  RowWalk walk(shape, {broadcast_strides(a.shape, shape.size()), broadcast_strides(b.shape, shape.size())});
  const auto run = [&](auto operation) {
    combine_rows(walk, a.elements.data(), b.elements.data(), bounds, output.data(), operation);
  };
  switch (arithmetic) {
    case Arithmetic::add: return run([](auto x, auto y) { return x + y; });
    case Arithmetic::subtract: return run([](auto x, auto y) { return x - y; });
    case Arithmetic::multiply: return run([](auto x, auto y) { return x * y; });
    case Arithmetic::divide: return run([](auto x, auto y) { return x / y; });
    case Arithmetic::minimum: return run([](auto x, auto y) { return smaller(x, y); });
    case Arithmetic::maximum: return run([](auto x, auto y) { return larger(x, y); });
  }
}

void clamp_each(std::span<const float> input, Bounds<float> bounds, std::span<float> output) {
  fill_row(output.data(), output.size(), bounds, [=]<class V>(V, std::size_t i) { return load<V>(&input[i]); });
}

}  // namespace tl::kernels
