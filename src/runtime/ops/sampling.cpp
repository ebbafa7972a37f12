// The primitives that read an image at places given by data. Any of those may be huge or NaN.
#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <optional>

#include "kernels/detection_boxes.h"
#include "runtime/ops/cubic.h"
#include "runtime/ops/floats.h"
#include "runtime/ops/ops.h"

namespace tl::runtime {
namespace {

using kernels::Box;
using Pixel = std::span<float>;

// The whole part of a position, inside 0..last.
std::size_t cell_at(float position, std::size_t last) {
  return position >= static_cast<float>(last) ? last : position > 0 ? static_cast<std::size_t>(position) : 0;
}

float real(std::size_t count) { return static_cast<float>(count); }

// The cells first..end-1 of an axis.
struct Cells {
  Cells(float from, float to, std::size_t size) : first(cell_at(from, size)), end(std::max(first, cell_at(to, size))) {}

  std::size_t count() const { return end - first; }

  std::size_t first;
  std::size_t end;
};

// One image of a batch.
class Image {
 public:
  Image(const Floats& batch, std::size_t index)
      : height(batch.dim(1)),
        width(batch.dim(2)),
        channels(batch.dim(3)),
        elements_(batch.row(index, height * width * channels)) {}

  std::span<const float> at(std::size_t row, std::size_t column) const {
    return elements_.subspan((row * width + column) * channels, channels);
  }

  void add(std::size_t row, std::size_t column, float weight, Pixel sum, std::size_t first_channel = 0) const {
    const auto pixel = at(row, column).subspan(first_channel);
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += weight * pixel[i];
  }

  // A place outside is moved to the edge.
  void add_interpolated(float y, float x, float weight, Pixel sum, std::size_t first_channel = 0) const {
    const std::size_t top = cell_at(y, height - 1);
    const std::size_t left = cell_at(x, width - 1);
    const std::size_t bottom = std::min(top + 1, height - 1);
    const std::size_t right = std::min(left + 1, width - 1);
    const float down = std::clamp(y - real(top), 0.0F, 1.0F);
    const float across = std::clamp(x - real(left), 0.0F, 1.0F);
    add(top, left, weight * (1 - down) * (1 - across), sum, first_channel);
    add(top, right, weight * (1 - down) * across, sum, first_channel);
    add(bottom, left, weight * down * (1 - across), sum, first_channel);
    add(bottom, right, weight * down * across, sum, first_channel);
  }

  const std::size_t height;
  const std::size_t width;
  const std::size_t channels;

 private:
  std::span<const float> elements_;
};

// One of `count` equal parts of a region along one axis.
struct Part {
  float index;
  float count;

  float start(float from, float to) const { return from + index * ((to - from) / count); }
  float end(float from, float to) const { return from + (index + 1) * ((to - from) / count); }
  // The first part's sample is at `from` and the last one's at `to`; a single one is in the middle.
  float corner_to_corner(float from, float to) const {
    if (count == 1) return (from + to) / 2;
    return index + 1 == count ? to : from + index * ((to - from) / (count - 1));
  }
};

using PoolBin = std::function<void(const Image& image, const Box& region, Part row, Part column, Pixel result)>;

// An image number of -1 ends the list of regions, and the rest of the result stays zero.
Tensor pool_regions(const Call& call, const PoolBin& pool_bin) {
  const Floats batch(call[0]);
  const Floats regions(call[1]);
  Tensor result(DType::float32, call.shape());
  const auto rows = static_cast<std::size_t>(call.shape()[1]);
  const auto columns = static_cast<std::size_t>(call.shape()[2]);
  const auto channels = static_cast<std::size_t>(call.shape()[3]);
  for (std::size_t i = 0; i < regions.dim(0); ++i) {
    const double number = call.optional(2) != nullptr ? call[2].real_at(i) : regions[i * 5];
    if (number == -1) break;
    if (!(number >= 0 && number < static_cast<double>(batch.dim(0)))) {
      fail_unpredictable("a region is in image ", number, ", but the batch has ", counted(batch.dim(0), "image"));
    }
    const Image image(batch, static_cast<std::size_t>(number));
    const Box region = Box::of(regions.row(i, regions.dim(1)).last(4));
    for (std::size_t bin = 0; bin < rows * columns; ++bin) {
      const std::size_t row = bin / columns;
      pool_bin(image, region, {real(row), real(rows)}, {real(bin % columns), real(columns)},
               result.elements<float>().subspan((i * rows * columns + bin) * channels, channels));
    }
  }
  return converted(std::move(result), {call.type().dtype});
}

void raise_to(std::span<const float> candidates, Pixel largest) {
  std::ranges::transform(largest, candidates, largest.begin(), std::ranges::max);
}

void pool_largest(const Image& image, const Box& region, float scale, Part row, Part column, Pixel result) {
  const auto cells = [&](float from, float to, Part part, std::size_t size) {
    const float first = std::round(from * scale);
    const float length = std::max(std::round(to * scale) - first + 1, 1.0F);
    return Cells(first + std::floor(part.index * length / part.count),
                 first + std::ceil((part.index + 1) * length / part.count), size);
  };
  const Cells rows = cells(region.top, region.bottom, row, image.height);
  const Cells columns = cells(region.left, region.right, column, image.width);
  if (rows.count() == 0 || columns.count() == 0) return;
  std::ranges::fill(result, std::numeric_limits<float>::lowest());
  for (std::size_t y = rows.first; y < rows.end; ++y) {
    for (std::size_t x = columns.first; x < columns.end; ++x) raise_to(image.at(y, x), result);
  }
}

// For corners in 0..1. A sample outside the image adds nothing.
void add_sample(const Image& image, const Box& region, Part row, Part column, float weight, Pixel sum,
                std::size_t first_channel = 0) {
  const float last_row = real(image.height - 1);
  const float last_column = real(image.width - 1);
  const float y = row.corner_to_corner(region.top * last_row, region.bottom * last_row);
  const float x = column.corner_to_corner(region.left * last_column, region.right * last_column);
  if (y >= 0 && y <= last_row && x >= 0 && x <= last_column) image.add_interpolated(y, x, weight, sum, first_channel);
}

// The samples of one bin of RoiAlign along one axis.
struct Samples {
  Samples(const prim::RoiAlign& align, float from, float to, Part part, std::size_t size) {
    const auto placed = [&](float corner) {
      return (corner + static_cast<float>(align.offset_before)) * static_cast<float>(align.scale) +
             static_cast<float>(align.offset_after);
    };
    const float length = placed(to) - placed(from);
    const float bin = (align.at_least_one_cell ? std::max(length, 1.0F) : length) / part.count;
    count = align.samples > 0 ? static_cast<float>(align.samples) : std::ceil(bin);
    constexpr std::size_t most_samples = 4096;
    if (count > most_samples) fail_over_limit("a bin takes ", count, " samples a side; the limit is ", most_samples);
    for (std::size_t i = 0; real(i) < count; ++i) {
      const float position = placed(from) + part.index * bin + bin / count * (real(i) + 0.5F);
      if (position >= -1 && position <= real(size)) inside.push_back(position);
    }
  }

  float count;
  std::vector<float> inside;  // The others count as zero.
};

void average_own_channels(const Image& image, const Box& region, float scale, Part row, Part column, Pixel result) {
  const auto cells = [&](float from, float to, Part part, std::size_t size) {
    from = std::round(from) * scale;
    to = std::max((std::round(to) + 1) * scale, from + 0.1F);
    return Cells(std::floor(part.start(from, to)), std::ceil(part.end(from, to)), size);
  };
  const Cells rows = cells(region.top, region.bottom, row, image.height);
  const Cells columns = cells(region.left, region.right, column, image.width);
  const auto bin = static_cast<std::size_t>(double{row.index} * column.count + column.index);
  const std::size_t bins = image.channels / result.size();
  const float weight = 1 / real(std::max<std::size_t>(rows.count() * columns.count(), 1));
  for (std::size_t y = rows.first; y < rows.end; ++y) {
    for (std::size_t x = columns.first; x < columns.end; ++x) {
      for (std::size_t i = 0; i < result.size(); ++i) result[i] += weight * image.at(y, x)[i * bins + bin];
    }
  }
}

struct GridTap {
  std::size_t cell;
  float weight;
};

std::optional<std::size_t> padded_cell(const prim::GridSample& sample, double cell, std::size_t size) {
  const auto last = static_cast<double>(size - 1);
  if (sample.padding == prim::SamplePadding::zeros && !(cell >= 0 && cell <= last)) return std::nullopt;
  if (sample.padding == prim::SamplePadding::reflection && size > 1) {
    // The mirrors stand on the outer cells' centres, or on their outer edges.
    const double margin = sample.align_corners ? 0 : 0.5;
    const double period = 2 * (last + 2 * margin);
    const double phase = std::fmod(std::abs(cell + margin), period);
    cell = std::min(phase, period - phase) - margin;
  }
  return cell_at(static_cast<float>(cell), size - 1);
}

void find_taps(const prim::GridSample& sample, float coordinate, std::size_t size, std::vector<GridTap>& taps) {
  const float position =
      sample.align_corners ? (coordinate + 1) * real(size - 1) / 2 : ((coordinate + 1) * real(size) - 1) / 2;
  taps.clear();
  const auto add = [&](double cell, float weight) {
    if (const auto inside = padded_cell(sample, cell, size)) taps.push_back({*inside, weight});
  };
  if (sample.mode == prim::SampleMode::nearest) return add(std::nearbyint(position), 1);
  const int reach = sample.mode == prim::SampleMode::bilinear ? 1 : 2;
  const float below = std::floor(position);
  for (int step = 1 - reach; step <= reach; ++step) {
    const float distance = std::abs(position - below - static_cast<float>(step));
    add(static_cast<double>(below) + step,
        reach == 1 ? 1 - distance : static_cast<float>(cubic_weight(distance, -0.75)));
  }
}

}  // namespace

Tensor evaluate(const prim::RoiPool& pool, const Call& call) {
  return pool_regions(call, [&](const Image& image, const Box& region, Part row, Part column, Pixel result) {
    if (pool.mode == prim::RoiMode::bilinear) return add_sample(image, region, row, column, 1, result);
    pool_largest(image, region, static_cast<float>(pool.scale), row, column, result);
  });
}

Tensor evaluate(const prim::RoiAlign& align, const Call& call) {
  std::vector<float> sample(static_cast<std::size_t>(call.shape().back()));
  return pool_regions(call, [&](const Image& image, const Box& region, Part row, Part column, Pixel result) {
    const Samples rows(align, region.top, region.bottom, row, image.height);
    const Samples columns(align, region.left, region.right, column, image.width);
    for (const float y : rows.inside) {
      for (const float x : columns.inside) {
        if (!align.takes_max) {
          image.add_interpolated(y, x, 1 / (rows.count * columns.count), result);
          continue;
        }
        std::ranges::fill(sample, 0.0F);
        image.add_interpolated(y, x, 1, sample);
        raise_to(sample, result);
      }
    }
  });
}

Tensor evaluate(const prim::PositionSensitiveRoiPool& pool, const Call& call) {
  const auto scale = static_cast<float>(pool.scale);
  return pool_regions(call, [&](const Image& image, const Box& region, Part row, Part column, Pixel result) {
    if (!pool.is_bilinear) return average_own_channels(image, region, scale, row, column, result);
    const Box scaled{region.left * scale, region.top * scale, region.right * scale, region.bottom * scale};
    const auto across = static_cast<std::size_t>(pool.bins_x);
    const auto down = static_cast<std::size_t>(pool.bins_y);
    for (std::size_t bin = 0; bin < across * down; ++bin) {
      const std::size_t bin_row = bin / across;
      const Part x{real(bin % across), real(across)};
      const Part y{real(bin_row), real(down)};
      const Box part{x.start(scaled.left, scaled.right), y.start(scaled.top, scaled.bottom),
                     x.end(scaled.left, scaled.right), y.end(scaled.top, scaled.bottom)};
      add_sample(image, part, row, column, 1 / real(across * down), result, bin * result.size());
    }
  });
}

Tensor evaluate(const prim::GridSample& sample, const Call& call) {
  const Floats batch(call[0]);
  const Floats grid(call[1]);
  Tensor result(DType::float32, call.shape());
  const std::size_t places = grid.dim(1) * grid.dim(2);
  std::vector<GridTap> rows;
  std::vector<GridTap> columns;
  for (std::size_t place = 0; place < grid.dim(0) * places; ++place) {
    const Image image(batch, place / places);
    find_taps(sample, grid[place * 2], image.width, columns);
    find_taps(sample, grid[place * 2 + 1], image.height, rows);
    const Pixel sum = result.elements<float>().subspan(place * image.channels, image.channels);
    for (const GridTap& row : rows) {
      for (const GridTap& column : columns) image.add(row.cell, column.cell, row.weight * column.weight, sum);
    }
  }
  return converted(std::move(result), {call.type().dtype});
}

}  // namespace tl::runtime
