#include "kernels/convolution.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "kernels/depthwise.h"
#include "kernels/matrix_product.h"
#include "kernels/packing.h"
#include "kernels/simd.h"
#include "kernels/tile.h"

namespace tl::kernels {
namespace {

bool is_pointwise(const Window& window) {
  return std::ranges::all_of(window.axes, [](const WindowAxis& axis) {
    return axis.kernel == 1 && axis.stride == 1 && axis.pad_before == 0 && axis.input == axis.output;
  });
}

// Where windows are single pixels, a band may hold any number of them.
Image as_one_column(Image image) {
  if (!is_pointwise(image.window)) return image;
  const auto pixels = static_cast<std::int64_t>(image.window.output_pixels());
  image.window = {.axes = {WindowAxis{}, WindowAxis{pixels, pixels}, WindowAxis{}}};
  return image;
}

Storage cells_for(Product product) {
  return product == Product::pairs ? Storage::int16 : product == Product::quads ? Storage::uint8 : Storage::float32;
}

class BandConvolution final : public Producer {
 public:
  BandConvolution(const Image& image, Product product, std::size_t outputs, std::size_t groups, Bounds<float> bounds,
                  float padding = 0)
      : band_(as_one_column(image), cells_for(product), padding),
        product_(product),
        outputs_(outputs),
        groups_(product == Product::depthwise ? 1 : groups),
        group_bytes_(image.channels / groups * size_of(cells_for(product))),
        bounds_(bounds) {
    const WindowAxis& across = image.window.axes[2];
    const std::size_t joined = groups == 1 && across.dilation == 1 ? static_cast<std::size_t>(across.kernel) : 1;
    runs_ = band_.tap_offsets(joined);
    run_length_ = (joined * group_bytes_ + lane_bytes - 1) / lane_bytes;
  }

  std::size_t run_count() const { return runs_.size(); }

  // For each output channel, whole elements for each run.
  void set_weights(const void* weights, const void* bias) {
    const std::size_t depth = runs_.size() * run_length_;
    panels_ = packed({weights, depth, outputs_, 1, depth}, bias, groups_);
  }

  void run(Addresses operands, std::byte* scratch, Results& results) const override {
    band_.for_each(operands[0], scratch, [&](const Band::Rows& rows) {
      const std::size_t pixels = rows.count * band_.row_pixels();
      const std::size_t step = even_block_rows(product_, pixels);
      Band::Cursor cursor(band_, rows);
      Block block{.runs = runs_, .run_length = run_length_};
      for (std::size_t done = 0; done < pixels; done += step) {
        block.rows = std::min(step, pixels - done);
        for (std::size_t row = 0; row < block.rows; ++row) block.starts[row] = cursor.next();
        const std::size_t first = (rows.first * band_.row_pixels() + done) * outputs_;
        multiply(block, results.room(first));
        results.take(first, block.rows * outputs_);
      }
    });
  }

  Needs needs() const override {
    return {std::min(block_rows, band_.most_rows() * band_.row_pixels()) * outputs_, band_.scratch_bytes(),
            panels_.size()};
  }

 private:
  void multiply(const Block& block, std::byte* output) const {
    const std::size_t columns = outputs_ / groups_;
    for (std::size_t group = 0; group < groups_; ++group) {
      multiply_block(product_, block, group * group_bytes_, panels_.data() + panels_.size() / groups_ * group,
                     {output + group * columns * lane_bytes, columns, outputs_ * lane_bytes, bounds_});
    }
  }

  Band band_;
  Product product_;
  std::size_t outputs_;
  std::size_t groups_;
  std::size_t group_bytes_;
  Bounds<float> bounds_;
  std::vector<std::uint32_t> runs_;
  std::size_t run_length_ = 0;
  Panels panels_;
};

// A run that ends inside an element reads some cells too many, which weights of zero undo.
template <class Weight>
std::vector<Weight> in_whole_elements(const Filter<std::int16_t>& filter, std::size_t runs_of_an_output) {
  const std::size_t runs = filter.bias.size() * runs_of_an_output;
  const std::size_t length = filter.weights.size() / runs;
  const std::size_t whole = rounded_up(length, lane_bytes / sizeof(Weight));
  std::vector<Weight> weights(runs * whole);
  for (std::size_t run = 0; run < runs; ++run) {
    std::ranges::transform(filter.weights.subspan(run * length, length), &weights[run * whole],
                           [](std::int16_t weight) { return static_cast<Weight>(weight); });
  }
  return weights;
}

std::int32_t lowest_byte(const Image& image) { return image.storage == Storage::int8 ? INT8_MIN : 0; }

bool suits_quads(const Image& image, const Filter<std::int16_t>& filter) {
  return multiplies_quads() && size_of(image.storage) == 1 &&
         std::in_range<std::uint8_t>(image.zero_point - lowest_byte(image)) &&
         std::ranges::all_of(filter.weights, std::in_range<std::int8_t, std::int16_t>);
}

// The cells count from the lowest byte, not from the zero point. The bias takes back what that adds to each sum.
std::unique_ptr<Producer> quad_convolution(Image image, const Filter<std::int16_t>& filter) {
  const std::int32_t zero_cell = image.zero_point - lowest_byte(image);
  image.zero_point = lowest_byte(image);
  const std::size_t depth = filter.weights.size() / filter.bias.size();
  std::vector<std::int32_t> bias(filter.bias.size());
  for (std::size_t output = 0; output < bias.size(); ++output) {
    const auto weights = filter.weights.subspan(output * depth, depth);
    const std::int64_t sum = std::accumulate(weights.begin(), weights.end(), std::int64_t{0});
    bias[output] = static_cast<std::int32_t>(filter.bias[output] - zero_cell * sum);
  }
  auto kernel = std::make_unique<BandConvolution>(image, Product::quads, bias.size(), filter.groups, Bounds<float>{},
                                                  static_cast<float>(zero_cell));
  kernel->set_weights(in_whole_elements<std::int8_t>(filter, kernel->run_count()).data(), bias.data());
  return kernel;
}

}  // namespace

std::unique_ptr<Producer> convolution(const Image& image, const Filter<float>& filter, Bounds<float> bounds) {
  const std::size_t outputs = filter.bias.size();
  if (filter.groups == 1 && image.storage == Storage::float32 && is_pointwise(image.window)) {
    return product_with_weights(image.window.output_pixels(),
                                {filter.weights.data(), image.channels, outputs, 1, image.channels}, filter.bias.data(),
                                bounds);
  }
  const bool is_depthwise = filter.groups > 1 && filter.groups == image.channels && filter.groups == outputs;
  if (is_depthwise && suits_sliding_depthwise(image)) return sliding_depthwise(image, filter, bounds);
  auto kernel = std::make_unique<BandConvolution>(image, is_depthwise ? Product::depthwise : Product::floats, outputs,
                                                  filter.groups, bounds);
  kernel->set_weights(filter.weights.data(), filter.bias.data());
  return kernel;
}

std::unique_ptr<Producer> convolution(const Image& image, const Filter<std::int16_t>& filter) {
  if (suits_quads(image, filter)) return quad_convolution(image, filter);
  auto kernel =
      std::make_unique<BandConvolution>(image, Product::pairs, filter.bias.size(), filter.groups, Bounds<float>{});
  kernel->set_weights(in_whole_elements<std::int16_t>(filter, kernel->run_count()).data(), filter.bias.data());
  return kernel;
}

}  // namespace tl::kernels
