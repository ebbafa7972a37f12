// Scaling images. Which cells are read depends on how LiteRT rounds its coordinates, so they are computed as it does.
#include <array>
#include "formats/tflite/lower/fractions.h"
#include "formats/tflite/lower/operands.h"
#include "formats/tflite/lower/rules.h"
#include "program/composite/arrange.h"

namespace tl::tflite {
namespace {

using prim::Rounding;

constexpr std::int64_t unit = 1024;

// One spatial axis of the image.
class Axis {
 public:
  Axis(NodeLowering& n, std::int64_t axis)
      : b_(n.b),
        axis_(axis),
        aligns_corners_(n.boolean("align_corners")),
        has_centers_(n.boolean("half_pixel_centers")),
        input_(b_.sizes_of(n.input(0), {axis})),
        output_(b_.slice(list_input(n, 1), 0, axis - 1, axis)),
        skipped_(b_.convert(b_.less(aligns_corners_ ? Term(1) : Term(output_), output_), DType::int64)) {}

  Var take(Var image, Var cells) const {
    return b_.gather(image, b_.minimum(b_.maximum(b_.convert(cells, DType::int64), 0), b_.subtract(input_, 1)), axis_);
  }

  Var nearest() const { return b_.round(scaled(), aligns_corners_ ? Rounding::half_away : Rounding::floor); }

  // The two cells around each place, and their weights, which are shaped to broadcast against the image.
  struct Taps {
    std::array<Var, 2> cells;
    std::array<Var, 2> weights;
  };

  Taps real_taps() const {
    const Var places = has_centers_ ? b_.subtract(scaled(), 0.5) : scaled();
    const Var below = b_.maximum(b_.round(places, Rounding::floor), 0);
    return taps(below, b_.round(places, Rounding::ceil), b_.subtract(places, below), 1);
  }

  // In steps of 1 / unit.
  Taps integer_taps() const {
    const Var gaps = b_.maximum(b_.subtract(output_, skipped_), 1);
    const Var scale = b_.divide(b_.add(b_.multiply(b_.subtract(input_, skipped_), unit), b_.divide(gaps, 2)), gaps);
    Var places = b_.multiply(b_.iota(output_), scale);
    if (has_centers_) places = b_.add(places, b_.subtract(b_.divide(scale, 2), unit / 2));
    const Var below = b_.maximum(b_.divide(places, unit), 0);
    return taps(below, b_.divide(b_.add(places, unit - 1), unit), b_.subtract(places, b_.multiply(below, unit)), unit);
  }

 private:
  Var scaled() const {
    const auto real = [&](Var x) { return b_.convert(x, DType::float32); };
    const Var scale = b_.divide(real(b_.subtract(input_, skipped_)), real(b_.subtract(output_, skipped_)));
    return b_.multiply(b_.add(real(b_.iota(output_)), has_centers_ ? 0.5 : 0.0), scale);
  }

  Taps taps(Var below, Var above, Var distance, std::int64_t whole) const {
    const Var weight = along_axis(b_, distance, axis_, 4);
    return {{below, above}, {b_.subtract(whole, weight), weight}};
  }

  Builder& b_;
  std::int64_t axis_;
  bool aligns_corners_;
  bool has_centers_;
  Var input_;
  Var output_;
  Var skipped_;  // 1 where the scale is that of the gaps between the cells, else 0.
};

void resize_nearest(NodeLowering& n) {
  const Axis down(n, 1);
  const Axis across(n, 2);
  n.set_output(down.take(across.take(n.input(0), across.nearest()), down.nearest()));
}

// int8 and int16 are weighed in integers, and uint8 in float32.
Var bilinear_of_integers(NodeLowering& n, Var x) {
  Builder& b = n.b;
  const DType dtype = b.dtype(x);
  const bool is_real_valued = dtype == DType::uint8;
  const DType working = is_real_valued ? DType::float32 : dtype == DType::int8 ? DType::int32 : DType::int64;
  const Axis down(n, 1);
  const Axis across(n, 2);
  const Axis::Taps rows = is_real_valued ? down.real_taps() : down.integer_taps();
  const Axis::Taps columns = is_real_valued ? across.real_taps() : across.integer_taps();
  Var sum;
  for (std::size_t j = 0; j < 2; ++j) {
    const Var strip = b.convert(across.take(x, columns.cells[j]), working);
    for (std::size_t i = 0; i < 2; ++i) {
      const Var term = b.multiply(b.multiply(down.take(strip, rows.cells[i]), b.convert(rows.weights[i], working)),
                                  b.convert(columns.weights[j], working));
      sum = sum ? b.add(sum, term) : term;
    }
  }
  return b.convert(is_real_valued ? b.add(sum, 0.5) : rounding_shift(b, sum, 20), dtype);
}

void resize_bilinear(NodeLowering& n) {
  using prim::Coordinates;
  const Var x = n.input(0);
  const bool aligns_corners = n.boolean("align_corners");
  const bool has_centers = n.boolean("half_pixel_centers");
  if (aligns_corners && has_centers) fail_invalid("align_corners and half_pixel_centers exclude each other");
  if (is_integer(n.b.dtype(x))) return n.set_output(bilinear_of_integers(n, x));
  const Coordinates plain = aligns_corners ? Coordinates::align_corners : Coordinates::asymmetric;
  const prim::Resize resize{
      .axes = {1, 2}, .mode = prim::ResizeMode::linear, .coordinates = has_centers ? Coordinates::half_pixel : plain};
  n.set_output(n.b.emit(resize, {x, list_input(n, 1)}));
}

constexpr auto resize_operators = std::to_array<Rule>({
    {"RESIZE_BILINEAR", resize_bilinear},
    {"RESIZE_NEAREST_NEIGHBOR", resize_nearest},
});

}  // namespace

Rules resize_rules() { return resize_operators; }

}  // namespace tl::tflite
