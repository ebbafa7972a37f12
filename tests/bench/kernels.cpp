// Times the tuned kernels against what the machine's vector unit can do, and prints the table of docs/performance.md.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <limits>
#include <vector>

#include "kernels/convolution.h"
#include "kernels/depthwise.h"
#include "kernels/simd.h"

namespace {

using namespace tl::kernels;

// Other work on the machine only ever adds time, so the least of many short samples is the best estimate.
constexpr int rounds = 150;

struct Benchmark {
  const char* name;
  double operations;  // A multiplication and an addition are two.
  std::function<void()> run;
  double least_seconds = std::numeric_limits<double>::infinity();

  double rate() const { return operations / least_seconds; }
};

// Twelve independent chains and one factor fill the registers, and nothing touches memory.
constexpr int peak_chains = 12;
constexpr int peak_steps = 1'000'000;

[[gnu::noinline]] void run_peak() {
  volatile float seed = 0.5F;
  const auto factor = splat<Float4>(static_cast<float>(seed));
  Float4 chains[peak_chains];
  for (int i = 0; i < peak_chains; ++i) chains[i] = factor + Float4{0, 1, 2, 3} * static_cast<float>(i + 1);
  for (int step = 0; step < peak_steps; ++step) {
    for (Float4& chain : chains) chain = multiply_add(factor, chain, factor);
  }
  for (const Float4& chain : chains) seed = chain[0] + chain[1] + chain[2] + chain[3];
}

template <class Element>
std::vector<Element> filled(std::size_t count) {
  std::vector<Element> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto value = static_cast<std::int16_t>(static_cast<int>(i * 7 % 23) - 11);
    if constexpr (std::is_same_v<Element, float>) {
      values[i] = static_cast<float>(value) / 16;
    } else {
      values[i] = {value, value};
    }
  }
  return values;
}

Window padded_square(int side, int kernel, int stride) {
  const WindowAxis axis{side, (side - 1) / stride + 1, kernel, stride, 1, kernel / 2};
  return {1, {WindowAxis{}, axis, axis}};
}

template <class Element>
Benchmark convolution(const char* name, const Window& window, std::size_t channels, std::size_t columns) {
  const std::size_t elements = std::is_same_v<Element, float> ? channels : channels / 2;
  const std::size_t depth = window.taps() * elements;
  const std::vector<Element> weights = filled<Element>(depth * columns);
  std::vector<SumOf<Element>> output(window.output_pixels() * columns);
  return {name, 2.0 * static_cast<double>(output.size()) * static_cast<double>(window.taps() * channels),
          [window, output, input = filled<Element>(window.input_pixels() * elements),
           filter = PackedMatrix<Element>({weights.data(), depth, columns, 1, depth}, {})]() mutable {
            convolve<Element>(window, input, filter, {}, output);
          }};
}

Benchmark product(const char* name, std::size_t rows, std::size_t depth, std::size_t columns) {
  const std::vector<float> weights = filled<float>(depth * columns);
  return {name, 2.0 * static_cast<double>(rows * depth * columns),
          [rows, output = std::vector<float>(rows * columns), left = filled<float>(rows * depth),
           right = PackedMatrix<float>({weights.data(), depth, columns, columns, 1}, {})]() mutable {
            multiply<float>(rows, left, right, {}, output);
          }};
}

Benchmark depthwise(const char* name, const Window& window, std::size_t channels) {
  std::vector<float> output(window.output_pixels() * channels);
  return {name, 2.0 * static_cast<double>(output.size() * window.taps()),
          [window, output, input = filled<float>(window.input_pixels() * channels),
           filter = filled<float>(window.taps() * channels),
           bias = filled<float>(channels)]() mutable { convolve_depthwise(window, input, filter, bias, {}, output); }};
}

}  // namespace

int main() {
  std::vector<Benchmark> benchmarks{
      {"SIMD peak, float32", 2.0 * lanes * peak_chains * peak_steps, run_peak},
      convolution<float>("3×3 convolution, 56×56×64 to 64", padded_square(56, 3, 1), 64, 64),
      convolution<float>("3×3 convolution, 7×7×512 to 512", padded_square(7, 3, 1), 512, 512),
      convolution<float>("3×3 convolution, stride 2, 224×224×3 to 32", padded_square(224, 3, 2), 3, 32),
      convolution<float>("1×1 convolution, 56×56×24 to 144", padded_square(56, 1, 1), 24, 144),
      product("Matrix product, 128×384 by 384×1536", 128, 384, 1536),
      depthwise("3×3 depthwise convolution, 56×56×144", padded_square(56, 3, 1), 144),
      convolution<Int16Pair>("3×3 int8 convolution, 56×56×64 to 64", padded_square(56, 3, 1), 64, 64),
  };
  for (int round = 0; round < rounds; ++round) {
    for (Benchmark& benchmark : benchmarks) {
      const auto start = std::chrono::steady_clock::now();
      benchmark.run();
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      benchmark.least_seconds = std::min(benchmark.least_seconds, taken.count());
    }
  }
  std::puts("| Kernel | Time | 10⁹ operations a second | Share of the peak |\n|---|--:|--:|--:|");
  for (const Benchmark& benchmark : benchmarks) {
    std::printf("| %s | %.2f ms | %.1f | %.0f%% |\n", benchmark.name, benchmark.least_seconds * 1e3,
                benchmark.rate() / 1e9, 100 * benchmark.rate() / benchmarks.front().rate());
  }
}
