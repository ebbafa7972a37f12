#include "kernels/convolution.h"

#include <algorithm>

#include "kernels/depthwise.h"
#include "kernels/plain_convolution.h"
#include "kernels/samples.h"
#include "support/testing.h"

namespace tl::kernels::testing {
namespace {

struct Problem {
  Problem(const Window& slide, Channels counts, int largest = 15)
      : window(slide),
        channels(counts),
        depth(window.taps() * channels.input / channels.groups),
        input(whole_numbers<double>(window.input_pixels() * channels.input, 1, largest)),
        filter(whole_numbers<double>(depth * channels.output, 2, largest)),
        bias(whole_numbers<double>(channels.output, 3)) {}

  std::vector<double> plain_result(Bounds<double> bounds) const {
    std::vector<double> sums(window.output_pixels() * channels.output);
    convolve_plainly<double>(window, channels, input, filter, {}, sums);
    for (std::size_t i = 0; i < sums.size(); ++i) {
      sums[i] = std::clamp(sums[i] + bias[i % bias.size()], bounds.low, bounds.high);
    }
    return sums;
  }

  Window window;
  Channels channels;
  std::size_t depth;
  std::vector<double> input;
  std::vector<double> filter;
  std::vector<double> bias;
};

std::vector<Int16Pair> paired(const std::vector<double>& numbers) {
  std::vector<Int16Pair> pairs(numbers.size() / 2);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    pairs[i] = {static_cast<std::int16_t>(numbers[2 * i]), static_cast<std::int16_t>(numbers[2 * i + 1])};
  }
  return pairs;
}

TEST_CASE("the plain convolution gives sums worked by hand") {
  // Rows 1 2 3 / 4 5 6 / 7 8 9, padded above and to the right; a 3×2 kernel with stride 2×1.
  const Window window{1, {WindowAxis{}, axis(3, 3, 2, 1, 1, 1), axis(3, 2, 1, 1, 0, 1)}};
  const std::vector<double> input{1, 2, 3, 4, 5, 6, 7, 8, 9};
  const std::vector<double> filter{1, 10, 100, 1000, 10000, 100000};
  std::vector<double> output(6);
  convolve_plainly<double>(window, {1, 1}, input, filter, {}, output);
  CHECK(output == std::vector<double>{542100, 653200, 60300, 8754, 9865, 906});
}

TEST_CASE("the plain convolution notices a partial sum out of bounds") {
  const std::vector<std::int64_t> input{100, 100, -100};
  const std::vector<std::int64_t> ones{1, 1, 1};
  std::vector<std::int64_t> output(1);
  CHECK(convolve_plainly<std::int64_t>({}, {3, 1}, input, ones, {-200, 200}, output));
  CHECK_FALSE(convolve_plainly<std::int64_t>({}, {3, 1}, input, ones, {-128, 127}, output));
  CHECK(output[0] == 100);
}

TEST_CASE("the tuned convolution equals its twin") {
  for (const Window& window : awkward_windows()) {
    for (const Channels channels : {Channels{1, 1}, Channels{3, 8}, Channels{5, 19}, Channels{6, 27, 3}}) {
      const Problem problem(window, channels);
      const std::vector<float> weights = as<float>(problem.filter);
      const PackedMatrix<float> filter({weights.data(), problem.depth, channels.output, 1, problem.depth},
                                       as<float>(problem.bias), channels.groups);
      std::vector<float> output(window.output_pixels() * channels.output);
      convolve<float>(window, as<float>(problem.input), filter, {-300, 400}, output);
      CHECK(as<double>(output) == problem.plain_result({-300, 400}));
    }
  }
}

TEST_CASE("the tuned integer convolution equals its twin over the whole range of bytes") {
  for (const Window& window : awkward_windows()) {
    for (const Channels channels : {Channels{2, 1}, Channels{6, 11}, Channels{8, 18, 2}}) {
      const Problem problem(window, channels, 255);
      const std::vector<Int16Pair> weights = paired(problem.filter);
      const std::size_t depth = problem.depth / 2;
      const PackedMatrix<Int16Pair> filter({weights.data(), depth, channels.output, 1, depth},
                                           as<std::int32_t>(problem.bias), channels.groups);
      std::vector<std::int32_t> output(window.output_pixels() * channels.output);
      convolve<Int16Pair>(window, paired(problem.input), filter, {}, output);
      CHECK(as<double>(output) == problem.plain_result({}));
    }
  }
}

TEST_CASE("a dot product of bytes does not saturate") {
  const std::vector<Int16Pair> weights{{127, 127}};
  std::vector<std::int32_t> output(1);
  multiply<Int16Pair>(1, std::vector<Int16Pair>{{255, 255}}, {{weights.data(), 1, 1, 1, 1}, {}}, {}, output);
  CHECK(output[0] == 64770);
}

TEST_CASE("the tuned matrix product equals its twin") {
  for (const int rows : {1, 2, 4, 5, 67}) {
    for (const Channels channels : {Channels{1, 1}, Channels{0, 3}, Channels{7, 16}, Channels{13, 21}}) {
      const Problem problem({rows, {}}, channels);
      const std::vector<float> weights = as<float>(problem.filter);
      const PackedMatrix<float> right({weights.data(), problem.depth, channels.output, 1, problem.depth},
                                      as<float>(problem.bias));
      std::vector<float> output(rows * channels.output);
      multiply<float>(rows, as<float>(problem.input), right, {.low = 0}, output);
      CHECK(as<double>(output) == problem.plain_result({.low = 0}));
    }
  }
}

TEST_CASE("the depthwise convolution equals its twin") {
  for (const Window& window : awkward_windows()) {
    for (const std::size_t count : {1, 4, 23}) {
      const Problem problem(window, {count, count, count});
      std::vector<float> filter(problem.filter.size());
      for (std::size_t i = 0; i < filter.size(); ++i) {
        filter[i] = static_cast<float>(problem.filter[i % count * window.taps() + i / count]);
      }
      std::vector<float> output(window.output_pixels() * count);
      convolve_depthwise(window, as<float>(problem.input), filter, as<float>(problem.bias), {-90, 120}, output);
      CHECK(as<double>(output) == problem.plain_result({-90, 120}));
    }
  }
}

}  // namespace
}  // namespace tl::kernels::testing
