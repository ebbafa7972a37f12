#include "kernels/winograd.h"

#include <algorithm>
#include <array>

#include "kernels/packing.h"
#include "kernels/simd.h"
#include "kernels/tile.h"

namespace tl::kernels {
namespace {

constexpr std::size_t side = 4;
constexpr std::size_t points = side * side;
constexpr std::size_t taps = 9;
constexpr std::size_t least_channels = 16;
constexpr std::size_t most_channels = 4096;

// Applies a transform of one line to each row of a square, and then to each column.
template <std::size_t From, std::size_t To, class Number, class Line>
[[gnu::always_inline]] inline std::array<Number, To * To> on_both_axes(const std::array<Number, From * From>& square,
                                                                       const Line& line) {
  std::array<std::array<Number, To>, From> rows;
  for (std::size_t y = 0; y < From; ++y) rows[y] = line([&](std::size_t x) { return square[y * From + x]; });
  std::array<Number, To * To> result;
  for (std::size_t x = 0; x < To; ++x) {
    const std::array<Number, To> column = line([&](std::size_t y) { return rows[y][x]; });
    for (std::size_t y = 0; y < To; ++y) result[y * To + x] = column[y];
  }
  return result;
}

constexpr auto input_line = [](const auto& d) {
  return std::array{d(0) - d(2), d(1) + d(2), d(2) - d(1), d(1) - d(3)};
};
constexpr auto output_line = [](const auto& m) { return std::array{m(0) + m(1) + m(2), m(1) - m(2) - m(3)}; };
constexpr auto weight_line = [](const auto& g) {
  return std::array{g(0), (g(0) + g(2) + g(1)) * 0.5F, (g(0) + g(2) - g(1)) * 0.5F, g(2)};
};
constexpr auto restored_weight_line = [](const auto& u) { return std::array{u(0), u(1) - u(2), u(3)}; };

// A tile is a window of four cells that moves by two.
Image tiled(Image image) {
  for (const std::size_t axis : {1U, 2U}) {
    WindowAxis& along = image.window.axes[axis];
    along = {along.input, (along.output + 1) / 2, side, 2, 1, along.pad_before};
  }
  return image;
}

// Whether they are finite, and stay so in the transforms.
bool are_moderate(const std::byte* floats, std::size_t count) {
  Int4 is_bad{};
  for (std::size_t i = 0; i < count; i += lanes) {
    is_bad |= ~(magnitude(load<Float4>(floats + i * sizeof(float))) < 0x1p100F);
  }
  return !is_any_set(is_bad);
}

class Winograd final : public Producer {
 public:
  Winograd(const Image& image, const Filter<float>& filter, Bounds<float> bounds)
      : image_(image),
        band_(tiled(image), Storage::float32),
        cell_offsets_(band_.tap_offsets()),
        outputs_(filter.bias.size()),
        bias_(filter.bias.begin(), filter.bias.end()),
        bounds_(bounds),
        panels_(points * point_bytes()) {
    const std::size_t channels = image.channels;
    std::vector<float> transformed(points * panel_columns * channels);
    for (std::size_t first = 0; first < outputs_; first += panel_columns) {
      const std::size_t columns = std::min(panel_columns, outputs_ - first);
      for (std::size_t column = 0; column < columns; ++column) {
        for (std::size_t channel = 0; channel < channels; channel += lanes) {
          std::array<Float4, taps> weights;
          for (std::size_t tap = 0; tap < taps; ++tap) {
            weights[tap] = load<Float4>(&filter.weights[((first + column) * taps + tap) * channels + channel]);
          }
          const auto square = on_both_axes<3, side>(weights, weight_line);
          for (std::size_t point = 0; point < points; ++point) {
            store(&transformed[(point * panel_columns + column) * channels + channel], square[point]);
          }
        }
      }
      for (std::size_t point = 0; point < points; ++point) {
        pack({&transformed[point * panel_columns * channels], channels, columns, 1, channels}, nullptr,
             panels_.data() + point * point_bytes() + packed_bytes(channels, first));
      }
    }
  }

  void run(Addresses operands, std::byte* scratch, Results& results) const override {
    if (!are_moderate(operands[0], image_.window.input_pixels() * image_.channels)) {
      return run_directly(operands, results);
    }
    const auto height = static_cast<std::size_t>(image_.window.axes[1].output);
    const std::size_t tile_rows = (height + 1) / 2;
    band_.for_each(operands[0], scratch, [&](const Band::Rows& rows) {
      const std::size_t top = rows.first % tile_rows * 2;
      const std::size_t pixel_rows = std::min(rows.count * 2, height - top);
      const std::size_t first = (rows.first / tile_rows * height + top) * width() * outputs_;
      run_band(rows, pixel_rows, scratch + band_.scratch_bytes(), results.room(first));
      results.take(first, pixel_rows * width() * outputs_);
    });
  }

  Needs needs() const override {
    return {std::max(band_.most_rows() * 2 * width(), block_rows) * outputs_,
            band_.scratch_bytes() + points * (plane_bytes(image_.channels) + plane_bytes(outputs_)), panels_.size()};
  }

 private:
  std::size_t width() const { return static_cast<std::size_t>(image_.window.axes[2].output); }
  std::size_t point_bytes() const { return packed_bytes(image_.channels, outputs_); }
  // The extra line keeps the sixteen planes from competing for the same sets of the cache.
  std::size_t plane_bytes(std::size_t channels) const {
    const std::size_t tiles = std::min(block_rows, band_.most_rows() * band_.row_pixels());
    return rounded_up(tiles * channels * sizeof(float), 2 * line_bytes) + line_bytes;
  }

  void run_band(const Band::Rows& rows, std::size_t pixel_rows, std::byte* inputs, std::byte* output) const {
    const std::size_t channels = image_.channels;
    std::byte* const sums = inputs + points * plane_bytes(channels);
    const std::size_t tiles = rows.count * band_.row_pixels();
    const std::size_t step = even_block_rows(Product::floats, tiles);
    Band::Cursor cursor(band_, rows);
    for (std::size_t done = 0; done < tiles; done += step) {
      const Block block = dense_block(inputs, std::min(step, tiles - done), channels * sizeof(float), channels);
      for (std::size_t i = 0; i < block.rows; ++i)
        transform_input(cursor.next(), inputs + i * channels * sizeof(float));
      for (std::size_t point = 0; point < points; ++point) {
        multiply_block(Product::floats, block, point * plane_bytes(channels), panels_.data() + point * point_bytes(),
                       {sums + point * plane_bytes(outputs_), outputs_, outputs_ * sizeof(float)});
      }
      for (std::size_t i = 0; i < block.rows; ++i) {
        const std::size_t y = (done + i) / band_.row_pixels() * 2;
        const std::size_t x = (done + i) % band_.row_pixels() * 2;
        transform_output(sums + i * outputs_ * sizeof(float), output + (y * width() + x) * outputs_ * sizeof(float),
                         y + 1 < pixel_rows, x + 1 < width());
      }
    }
  }

  [[gnu::noinline]] void transform_input(const std::byte* cells, std::byte* target) const {
    const std::size_t pixel_bytes = image_.channels * sizeof(float);
    const std::size_t row_bytes = cell_offsets_[side];
    const std::size_t plane = plane_bytes(image_.channels);
    for (std::size_t at = 0; at < pixel_bytes; at += sizeof(Float4)) {
      std::array<Float4, points> square;
      for (std::size_t i = 0; i < points; ++i) {
        square[i] = load<Float4>(cells + i / side * row_bytes + i % side * pixel_bytes + at);
      }
      square = on_both_axes<side, side>(square, input_line);
      for (std::size_t i = 0; i < points; ++i) store(target + i * plane + at, square[i]);
    }
  }

  [[gnu::noinline]] void transform_output(const std::byte* sums, std::byte* target, bool has_below,
                                          bool has_right) const {
    const std::size_t pixel_bytes = outputs_ * sizeof(float);
    const std::size_t plane = plane_bytes(outputs_);
    // A pixel past the border is written to its neighbour's place, before that neighbour is.
    const std::size_t below = has_below ? width() * pixel_bytes : 0;
    const std::size_t right = has_right ? pixel_bytes : 0;
    const auto low = splat<Float4>(bounds_.low);
    const auto high = splat<Float4>(bounds_.high);
    const float* bias = bias_.data();
    for (std::size_t at = 0; at < pixel_bytes; at += sizeof(Float4), bias += lanes) {
      std::array<Float4, points> square;
      for (std::size_t i = 0; i < points; ++i) square[i] = load<Float4>(sums + i * plane + at);
      const auto pixels = on_both_axes<side, 2>(square, output_line);
      const auto offset = load<Float4>(bias);
      for (std::size_t i = pixels.size(); i-- > 0;) {
        store(target + i / 2 * below + i % 2 * right + at, clamped(pixels[i] + offset, low, high));
      }
    }
  }

  // The transforms would take one infinity from another, and give NaN where the convolution has none.
  void run_directly(Addresses operands, Results& results) const {
    const std::size_t channels = image_.channels;
    std::vector<float> weights(outputs_ * taps * channels);
    for (std::size_t output = 0; output < outputs_; ++output) {
      const std::size_t column = output % panel_columns;
      for (std::size_t channel = 0; channel < channels; ++channel) {
        const std::size_t at = packed_bytes(channels, output - column) + panel_bytes(channel) + column * sizeof(float);
        std::array<float, points> square{};
        for (std::size_t i = 0; i < points; ++i) square[i] = load<float>(panels_.data() + i * point_bytes() + at);
        const auto restored = on_both_axes<side, 3>(square, restored_weight_line);
        for (std::size_t tap = 0; tap < taps; ++tap)
          weights[(output * taps + tap) * channels + channel] = restored[tap];
      }
    }
    const std::unique_ptr<Producer> direct = convolution(image_, {weights, bias_}, bounds_);
    std::vector<std::byte> scratch(direct->needs().scratch_bytes);
    direct->run(operands, scratch.data(), results);
  }

  Image image_;
  Band band_;
  std::vector<std::uint32_t> cell_offsets_;
  std::size_t outputs_;
  std::vector<float> bias_;
  Bounds<float> bounds_;
  Panels panels_;
};

}  // namespace

bool suits_winograd(const Image& image, const Filter<float>& filter) {
  const auto is_plain = [](const WindowAxis& axis) {
    return axis.kernel == 3 && axis.stride == 1 && axis.dilation == 1 && axis.output >= 4;
  };
  const auto is_wide = [](std::size_t channels) {
    return channels >= least_channels && channels <= most_channels && channels % lanes == 0;
  };
  const auto& [depth, height, width] = image.window.axes;
  return image.storage == Storage::float32 && filter.groups == 1 && depth.kernel == 1 && is_plain(height) &&
         is_plain(width) && is_wide(image.channels) && is_wide(filter.bias.size()) && Band::serves(tiled(image));
}

std::unique_ptr<Producer> winograd_convolution(const Image& image, const Filter<float>& filter, Bounds<float> bounds) {
  return std::make_unique<Winograd>(image, filter, bounds);
}

}  // namespace tl::kernels
