#include "scene/palette.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace tl {
namespace {

struct Hue {
  std::uint32_t light = 0;
  std::uint32_t dark = 0;
};

constexpr Hue blue{0x1F69D5, 0x5B9DFF};
constexpr Hue violet{0x5A2B9F, 0xC9B2FF};
constexpr Hue vermilion{0xD34B18, 0xEA6830};
constexpr Hue green{0x068C64, 0x2EC091};
constexpr Hue sky{0x3FB2DE, 0x8BE7F8};
constexpr Hue amber{0xE9A410, 0xF7CB4D};
constexpr Hue rose{0xC066B0, 0xF280C2};
constexpr Hue brown{0x664A18, 0xB69C62};
constexpr Hue slate{0x909399, 0x788393};

Hue hue_of(Category category) {
  switch (category) {
    case Category::convolution: return blue;
    case Category::matrix:
    case Category::recurrent:
    case Category::attention: return violet;
    case Category::activation: return vermilion;
    case Category::pooling:
    case Category::reduction:
    case Category::image: return green;
    case Category::normalization: return sky;
    case Category::elementwise: return amber;
    case Category::quantization: return rose;
    case Category::unknown:
    case Category::interface:
    case Category::constant:
    case Category::shape:
    case Category::movement: return slate;
    default: return brown;
  }
}

}  // namespace

Color mix(Color a, Color b, float share) {
  const auto part = [&](std::uint8_t from, std::uint8_t to) {
    return static_cast<std::uint8_t>(std::nearbyint(static_cast<float>(from) + static_cast<float>(to - from) * share));
  };
  return {part(a.red, b.red), part(a.green, b.green), part(a.blue, b.blue), part(a.alpha, b.alpha)};
}

const Palette& Palette::light() {
  static constexpr Palette palette{.is_dark = false,
                                   .background = Color::of(0xF6F7F9),
                                   .surface = Color::of(0xFFFFFF),
                                   .shadow = Color::of(0x1B2433, 0x24),
                                   .text = Color::of(0x1B2230),
                                   .quiet_text = Color::of(0x626C7C),
                                   .edge = Color::of(0x838D9D),
                                   .boundary = Color::of(0xB4530A),
                                   .accent = Color::of(0x2563EB),
                                   .error = Color::of(0xD0202E)};
  return palette;
}

const Palette& Palette::dark() {
  static constexpr Palette palette{.is_dark = true,
                                   .background = Color::of(0x12151B),
                                   .surface = Color::of(0x1D222B),
                                   .shadow = Color::of(0x000000, 0x70),
                                   .text = Color::of(0xE9ECF2),
                                   .quiet_text = Color::of(0x97A1B2),
                                   .edge = Color::of(0x6C7789),
                                   .boundary = Color::of(0xF5A85B),
                                   .accent = Color::of(0x7CB0FF),
                                   .error = Color::of(0xFF6670)};
  return palette;
}

Color Palette::color_of(Category category) const {
  const Hue hue = hue_of(category);
  return Color::of(is_dark ? hue.dark : hue.light);
}

Color Palette::heat(float share) const {
  // What costs little stays close to the background.
  constexpr std::array<Hue, 5> stops{
      {{0xFDF3D8, 0x2C2748}, {0xFBC873, 0x6A2F7C}, {0xF0863A, 0xC2456A}, {0xC83A3C, 0xF58A3C}, {0x6D1650, 0xFBE27A}}};
  const float place = (share > 0 ? std::min(share, 1.0F) : 0) * (stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  const auto stop = [&](std::size_t i) { return Color::of(is_dark ? stops[i].dark : stops[i].light); };
  return mix(stop(below), stop(below + 1), place - static_cast<float>(below));
}

}  // namespace tl
