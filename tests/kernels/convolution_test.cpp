#include "kernels/convolution.h"

#include <algorithm>
#include <limits>

#include "kernels/plain_convolution.h"
#include "kernels/samples.h"
#include "kernels/winograd.h"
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

template <class Sum, class Element>
std::vector<double> produced(const Producer& producer, const std::vector<Element>& input, std::size_t size) {
  std::vector<Sum> output(size);
  std::vector<std::byte> scratch(producer.needs().scratch_bytes, std::byte{0xFF});
  Results results(reinterpret_cast<std::byte*>(output.data()));
  const auto* operand = reinterpret_cast<const std::byte*>(input.data());
  producer.run({&operand, 1}, scratch.data(), results);
  return as<double>(output);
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

const Channels awkward_channels[] = {{1, 1}, {3, 8}, {5, 19}, {6, 27, 3}, {3, 3, 3}, {21, 21, 21}};

TEST_CASE("the tuned convolution equals its twin") {
  for (const Window& window : awkward_windows()) {
    for (const Channels channels : awkward_channels) {
      const Problem problem(window, channels);
      const std::vector<double> expected = problem.plain_result({-300, 200});
      const auto kernel = convolution(
          {window, channels.input}, {as<float>(problem.filter), as<float>(problem.bias), channels.groups}, {-300, 200});
      CHECK(produced<float>(*kernel, as<float>(problem.input), expected.size()) == expected);
    }
  }
}

TEST_CASE("the tuned integer convolution equals its twin over the whole range of bytes") {
  for (const Window& window : awkward_windows()) {
    for (const Channels channels : awkward_channels) {
      const Problem problem(window, channels, 255);
      const std::vector<double> expected = problem.plain_result({});
      const auto kernel = convolution(
          {window, channels.input, Storage::int16},
          Filter<std::int16_t>{as<std::int16_t>(problem.filter), as<std::int32_t>(problem.bias), channels.groups});
      CHECK(produced<std::int32_t>(*kernel, as<std::int16_t>(problem.input), expected.size()) == expected);
    }
  }
}

TEST_CASE_TEMPLATE("so does that of bytes around a zero point, with weights up to the ends of int8", Byte, std::int8_t,
                   std::uint8_t) {
  constexpr int lowest = std::numeric_limits<Byte>::min();
  for (const Window& window : awkward_windows()) {
    for (const Channels channels : awkward_channels) {
      for (const int zero_point : {lowest, lowest + 77, lowest + 255}) {
        Problem problem(window, channels, 255);
        std::vector<Byte> stored;
        for (double& value : problem.input) {
          stored.push_back(static_cast<Byte>(std::clamp<double>(value + lowest + 128, lowest, lowest + 255)));
          value = stored.back() - zero_point;
        }
        for (double& weight : problem.filter) weight = std::clamp(weight, -128.0, 127.0);
        const std::vector<double> expected = problem.plain_result({});
        const auto kernel = convolution(
            {window, channels.input, lowest < 0 ? Storage::int8 : Storage::uint8, zero_point},
            Filter<std::int16_t>{as<std::int16_t>(problem.filter), as<std::int32_t>(problem.bias), channels.groups});
        CHECK(produced<std::int32_t>(*kernel, stored, expected.size()) == expected);
      }
    }
  }
}

TEST_CASE("Winograd's convolution equals its twin, over several bands and with odd sides") {
  const Window window{2, {WindowAxis{}, axis(23, 3, 1, 1, 1, 1), axis(37, 3, 1, 1, 2, 0)}};
  const Problem problem(window, {16, 20});
  const std::vector<double> expected = problem.plain_result({-300, 200});
  const std::vector<float> weights = as<float>(problem.filter);
  const std::vector<float> bias = as<float>(problem.bias);
  REQUIRE(suits_winograd({window, 16}, {weights, bias}));
  const auto kernel = winograd_convolution({window, 16}, {weights, bias}, {-300, 200});
  CHECK((produced<float>(*kernel, as<float>(problem.input), expected.size()) == expected));
}

}  // namespace
}  // namespace tl::kernels::testing
