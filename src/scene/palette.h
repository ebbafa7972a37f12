// The colours of the picture, on the canvas and in SVG.
#pragma once

#include <cstdint>

#include "core/category.h"

namespace tl {

// Its bytes are in the order of ImGui's colours: std::bit_cast<ImU32> converts it.
struct Color {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
  std::uint8_t alpha = 0;

  static constexpr Color of(std::uint32_t rgb, std::uint8_t alpha = 0xFF) {
    return {static_cast<std::uint8_t>(rgb >> 16U), static_cast<std::uint8_t>(rgb >> 8U), static_cast<std::uint8_t>(rgb),
            alpha};
  }
  bool operator==(const Color&) const = default;
};

// From `a` at 0 to `b` at 1.
Color mix(Color a, Color b, float share);

struct Palette {
  bool is_dark = false;
  Color background;
  Color surface;  // Of a box.
  Color shadow;
  Color text;
  Color quiet_text;
  Color edge;
  Color boundary;  // An edge between two devices.
  Color accent;    // The selection.
  Color error;

  static const Palette& light();
  static const Palette& dark();

  // Categories that do like work share a colour, so that the few that remain stay apart for colour-blind eyes.
  Color color_of(Category category) const;
  // A scale from 0 to 1 that can be read by lightness alone, for cost.
  Color heat(float share) const;
};

}  // namespace tl
