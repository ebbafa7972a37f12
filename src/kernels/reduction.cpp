#include "kernels/reduction.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "kernels/functions.h"

namespace tl::kernels {
namespace {

using Double2 = VectorOf<double, 2>;

constexpr std::size_t piece_elements = 1024;
constexpr std::size_t vectors = 4;
constexpr std::size_t width = 2 * vectors;

template <class Element>
[[gnu::always_inline]] inline Double2 two_at(const Element* elements) {
  using Lanes = VectorOf<LaneOf<Element>, 2>;
  return __builtin_convertvector(__builtin_convertvector(load<VectorOf<Element, 2>>(elements), Lanes), Double2);
}

template <class Element, bool IsMaximum>
class Reducer final : public Producer {
 public:
  explicit Reducer(const Reduction& shape) : shape_(shape) {}

  void run(Addresses operands, std::byte* /*scratch*/, Results& results) const override {
    const auto* input = reinterpret_cast<const Element*>(operands[0]);
    const std::size_t inner = shape_.inner;
    const double divisor = shape_.total == Total::mean ? static_cast<double>(shape_.length) : 1;
    for (std::size_t first = 0; first < shape_.outer * inner; first += piece_elements) {
      const std::size_t count = std::min(piece_elements, shape_.outer * inner - first);
      auto* output = reinterpret_cast<LaneOf<Element>*>(results.room(first));
      for (std::size_t i = 0; i < count;) {
        const std::size_t column = (first + i) % inner;
        const Element* start = input + (first + i - column) * shape_.length + column;
        if (column + width > inner || i + width > count) {
          output[i++] = static_cast<LaneOf<Element>>(total_of_one(start) / divisor);
          continue;
        }
        for (const double total : totals_of(start, shape_.length, inner)) {
          output[i++] = static_cast<LaneOf<Element>>(total / divisor);
        }
      }
      results.take(first, count);
    }
  }

  Needs needs() const override { return {piece_elements}; }

 private:
  // From -0, so that a sum of negative zeros keeps its sign.
  static constexpr double nothing = IsMaximum ? -std::numeric_limits<double>::infinity() : -0.0;

  template <class Number>
  static Number joined(Number a, Number b) {
    return IsMaximum ? larger(a, b) : a + b;
  }

  [[gnu::noinline]] static std::array<double, width> totals_of(const Element* start, std::size_t count,
                                                               std::size_t stride) {
    std::array<Double2, vectors> totals;
    totals.fill(splat<Double2>(nothing));
#pragma clang loop unroll(disable)
    for (; count > 0; --count, start += stride) {
      for (std::size_t i = 0; i < vectors; ++i) totals[i] = joined(totals[i], two_at(start + 2 * i));
    }
    return std::bit_cast<std::array<double, width>>(totals);
  }

  double total_of_one(const Element* start) const {
    double total = nothing;
    std::size_t done = 0;
    if (shape_.inner == 1) {
      for (const double part : totals_of(start, shape_.length / width, width)) total = joined(total, part);
      done = shape_.length - shape_.length % width;
    }
#pragma clang loop vectorize(disable) unroll(disable)
    for (; done < shape_.length; ++done) total = joined<double>(total, start[done * shape_.inner]);
    return total;
  }

  Reduction shape_;
};

class Softmax final : public Producer {
 public:
  Softmax(std::size_t rows, std::size_t length) : rows_(rows), length_(length) {}

  void run(Addresses operands, std::byte* scratch, Results& results) const override {
    auto* row = reinterpret_cast<float*>(scratch);
    const std::size_t padded = rounded_up(length_, lanes);
    for (std::size_t first = 0; first < rows_ * length_; first += length_) {
      store(row + padded - lanes, splat<Float4>(-std::numeric_limits<float>::infinity()));
      std::memcpy(row, operands[0] + first * sizeof(float), length_ * sizeof(float));
      normalize(row, padded);
      std::memcpy(results.room(first), row, length_ * sizeof(float));
      results.take(first, length_);
    }
  }

  Needs needs() const override { return {length_, rounded_up(length_, lanes) * sizeof(float)}; }

 private:
  // A NaN that the maximum passes over still reaches the sum.
  static void normalize(float* row, std::size_t length) {
    auto largest = load<Float4>(row);
    for (std::size_t i = lanes; i < length; i += lanes) {
      const auto x = load<Float4>(row + i);
      largest = largest < x ? x : largest;
    }
    largest = splat<Float4>(std::max({largest[0], largest[1], largest[2], largest[3]}));
    double sum = 0;
    constexpr std::size_t floats_in_a_sum = 128;
    for (std::size_t first = 0; first < length; first += floats_in_a_sum) {
      Float4 part{};
      for (std::size_t i = first; i < std::min(first + floats_in_a_sum, length); i += lanes) {
        const Float4 power = exp_of(load<Float4>(row + i) - largest);
        store(row + i, power);
        part += power;
      }
      sum += (part[0] + part[1]) + (part[2] + part[3]);
    }
    for (std::size_t i = 0; i < length; i += lanes) store(row + i, load<Float4>(row + i) / static_cast<float>(sum));
  }

  std::size_t rows_;
  std::size_t length_;
};

}  // namespace

std::unique_ptr<Producer> reduction(const Reduction& reduction) {
  return with_element(reduction.storage, [&]<class Element> -> std::unique_ptr<Producer> {
    if constexpr (sizeof(Element) == 1 || sizeof(Element) == lane_bytes) {
      if (reduction.total == Total::maximum) return std::make_unique<Reducer<Element, true>>(reduction);
      return std::make_unique<Reducer<Element, false>>(reduction);
    } else {
      return nullptr;
    }
  });
}

std::unique_ptr<Producer> softmax(std::size_t rows, std::size_t length) {
  return std::make_unique<Softmax>(rows, length);
}

}  // namespace tl::kernels
