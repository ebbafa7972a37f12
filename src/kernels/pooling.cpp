#include "kernels/pooling.h"

#include "kernels/simd.h"

namespace tl::kernels {
namespace {

struct Sum {
  Float4 total{};

  void start(Float4 x) { total = x; }
  void add(Float4 x) { total += x; }
  Float4 result() const { return total; }
};

// Noting NaNs apart keeps the comparison to one instruction.
struct Maximum {
  Float4 largest{};
  Int4 has_nan{};

  void start(Float4 x) { largest = x; }
  void add(Float4 x) {
    largest = largest < x ? x : largest;
    has_nan |= x != x;  // NOLINT(misc-redundant-expression): true for NaN
  }
  Float4 result() const { return Float4(Int4(largest) | has_nan); }
};

template <class Join>
class Pool final : public Producer {
 public:
  Pool(const Image& image, float padding)
      : band_(image, Storage::float32, padding), taps_(band_.tap_offsets()), channels_(image.channels) {}

  void run(Addresses operands, std::byte* scratch, Results& results) const override {
    band_.for_each(operands[0], scratch, [&](const Band::Rows& rows) {
      const std::size_t first = rows.first * band_.row_pixels() * channels_;
      const std::size_t pixels = rows.count * band_.row_pixels();
      std::byte* output = results.room(first);
      Band::Cursor cursor(band_, rows);
      for (std::size_t i = 0; i < pixels; ++i) pool_pixel(cursor.next(), output + i * channels_ * sizeof(float));
      results.take(first, pixels * channels_);
    });
  }

  Needs needs() const override { return {band_.most_rows() * band_.row_pixels() * channels_, band_.scratch_bytes()}; }

 private:
  // Several vectors at once hide the latency of a sum.
  static constexpr std::size_t vectors = line_bytes / sizeof(Float4);

  void pool_pixel(const std::byte* cells, std::byte* output) const {
    const std::size_t size = channels_ * sizeof(float);
    for (std::size_t at = 0; at < size; at += line_bytes) {
      Join joins[vectors];
      for (std::size_t i = 0; i < vectors; ++i) joins[i].start(load<Float4>(cells + at + i * sizeof(Float4)));
#pragma clang loop unroll(disable)
      for (const std::uint32_t tap : std::span(taps_).subspan(1)) {
        for (std::size_t i = 0; i < vectors; ++i) joins[i].add(load<Float4>(cells + at + tap + i * sizeof(Float4)));
      }
      std::byte spare[line_bytes];
      std::byte* const target = at + line_bytes <= size ? output + at : spare;
      for (std::size_t i = 0; i < vectors; ++i) store(target + i * sizeof(Float4), joins[i].result());
      if (target == spare) std::memcpy(output + at, spare, size - at);
    }
  }

  Band band_;
  std::vector<std::uint32_t> taps_;
  std::size_t channels_;
};

}  // namespace

std::unique_ptr<Producer> pooled_sums(const Image& image) { return std::make_unique<Pool<Sum>>(image, 0); }

std::unique_ptr<Producer> pooled_maxima(const Image& image, float lowest) {
  return std::make_unique<Pool<Maximum>>(image, lowest);
}

}  // namespace tl::kernels
