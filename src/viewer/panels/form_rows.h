// Rows of a form: a caption at the left, and a control at the right.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "viewer/ui/widgets.h"

namespace tl {

// The next widget goes on in the same line. With no width, it starts where a property's value does.
void draw_caption(std::string_view text, float room_at_right = 0);

ui::FieldEvents draw_field(std::string_view caption, std::string_view label, std::string& text, std::string_view hint);

template <class Enum>
bool draw_choice(std::string_view caption, std::span<const std::string> labels, Enum& chosen, std::size_t first = 0) {
  draw_caption(caption);
  std::size_t index = static_cast<std::size_t>(chosen) - first;
  const bool changed = ui::choice(labels, index);
  chosen = static_cast<Enum>(index + first);
  return changed;
}

// Returns whether the user removed it.
bool draw_file(std::string_view name, ui::Icon icon = ui::Icon::grid);

// Three or four digits: "0.123", "1234", "1.23e-05".
std::string short_number_text(double number);
// "12.3%"
std::string percent_text(double share);
// "0.25 ms", "1.5 s"
std::string duration_text(double milliseconds);

}  // namespace tl
