#include "scene/palette.h"

#include "scene/box_look.h"
#include "support/testing.h"

namespace tl {
namespace {

using Vector = std::array<double, 3>;
using Matrix = std::array<Vector, 3>;

// Normal sight; then protanopia, deuteranopia and tritanopia, by Machado, Oliveira and Fernandes (2009).
constexpr std::array<Matrix, 4> sights{{
    {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    {{{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}}},
    {{{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}}},
    {{{1.255528, -0.076749, -0.178779}, {-0.078411, 0.930809, 0.147602}, {0.004733, 0.691367, 0.303900}}},
}};
// From linear sRGB to XYZ, with white at 1.
constexpr Matrix to_xyz{{{0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0178, 0.1095, 0.8728}}};

Vector times(const Matrix& matrix, const Vector& vector) {
  Vector result{};
  for (std::size_t row = 0; row < 3; ++row) {
    result[row] = std::clamp(std::inner_product(vector.begin(), vector.end(), matrix[row].begin(), 0.0), 0.0, 1.0);
  }
  return result;
}

Vector xyz_of(Color color, const Matrix& sight = sights[0]) {
  const auto linear = [](double part) {
    return part <= 10 ? part / 255 / 12.92 : std::pow((part / 255 + 0.055) / 1.055, 2.4);
  };
  return times(to_xyz, times(sight, {linear(color.red), linear(color.green), linear(color.blue)}));
}

// CIE 1976: about 2.3 is just noticeable.
double difference(Color a, Color b, const Matrix& sight) {
  const auto curve = [](double part) { return part > 0.008856 ? std::cbrt(part) : 7.787 * part + 16.0 / 116; };
  Vector change{};
  for (std::size_t i = 0; i < 3; ++i) change[i] = curve(xyz_of(a, sight)[i]) - curve(xyz_of(b, sight)[i]);
  return std::hypot(116 * change[1], 500 * (change[0] - change[1]), 200 * (change[1] - change[2]));
}

// As WCAG defines it.
double contrast(Color a, Color b) {
  const double ratio = (xyz_of(a)[1] + 0.05) / (xyz_of(b)[1] + 0.05);
  return std::max(ratio, 1 / ratio);
}

constexpr std::array families{Category::convolution,  Category::matrix,        Category::activation,
                              Category::pooling,      Category::normalization, Category::elementwise,
                              Category::quantization, Category::control,       Category::shape};

TEST_CASE("the colours of operators stay apart for colour-blind eyes") {
  for (const Palette& palette : {Palette::light(), Palette::dark()}) {
    for (const Matrix& sight : sights) {
      for (const Category a : families) {
        for (const Category b : families) {
          INFO(name_of(a), " and ", name_of(b));
          if (a < b) CHECK(difference(palette.color_of(a), palette.color_of(b), sight) > 15);
        }
      }
    }
  }
}

TEST_CASE("text and edges have the contrast that WCAG asks for") {
  for (const Palette& palette : {Palette::light(), Palette::dark()}) {
    CHECK(contrast(palette.quiet_text, palette.background) >= 4.5);
    CHECK(contrast(palette.quiet_text, palette.surface) >= 4.5);
    CHECK(contrast(palette.boundary, palette.background) >= 4.5);
    CHECK(contrast(palette.edge, palette.background) >= 3);
    for (const Category category : families) {
      const BoxLook look = look_of({.category = category}, palette);
      CHECK(contrast(look.title, look.header) >= 4.5);
    }
  }
}

TEST_CASE("heat can be read by lightness alone") {
  for (const Palette& palette : {Palette::light(), Palette::dark()}) {
    for (float share = 0; share < 0.95F; share += 0.1F) {
      CHECK(contrast(palette.heat(share + 0.1F), palette.background) >
            contrast(palette.heat(share), palette.background));
    }
  }
}

}  // namespace
}  // namespace tl
