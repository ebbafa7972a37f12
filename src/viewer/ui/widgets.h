// The controls that panels are made of. Each takes its place at ImGui's cursor and is mirrored in the page, which gives
// it a keyboard path and lets its text be copied. Text is never a format string or an ImGui label, but text from a
// model must have been through printable().
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "viewer/ui/icons.h"
#include "viewer/ui/paint.h"

namespace tl::ui {

inline constexpr float control_height = 32;

struct Interaction {
  ImGuiID id = 0;
  ImRect area;
  bool is_visible = false;
  bool is_hovered = false;
  bool is_pointed_out = false;  // By a mouse or by the keyboard's focus: the time for a tooltip.
  bool was_pressed = false;
};

// The ground of every widget, for those that draw themselves. A width of 0 is all that is left of the line.
Interaction place(Control control, ImVec2 size);

float available_width();
// Goes on in the same line, with `width` of it left.
void continue_at_right(float width);
// Goes on in the same line if `width` still fits.
void continue_if_fits(float width);
void space(float height);

void title(std::string_view text);
void heading(std::string_view text);
void paragraph(std::string_view text, Color color, Style style = Style::body);
// In the middle of an otherwise empty panel.
void placeholder(Icon icon, std::string_view text, std::string_view explanation = {});

enum class Look : std::uint8_t { plain, primary, quiet };

struct Button {
  Icon icon = Icon::none;
  Look look = Look::plain;
  bool shows_label = true;
  std::optional<bool> is_on;
  bool is_enabled = true;
  float width = 0;        // 0 fits the label.
  std::string_view hint;  // A tooltip.
};

float button_width(std::string_view label, const Button& options = {});
bool button(std::string_view label, const Button& options = {});
bool icon_button(std::string_view label, Icon icon, std::optional<bool> is_on = std::nullopt);
// One of a few, side by side. Returns whether `chosen` changed.
bool choice(std::span<const std::string> labels, std::size_t& chosen);

struct Field {
  std::string_view hint;  // Shown while it is empty.
  Icon icon = Icon::none;
  float width = 0;
  bool takes_focus = false;
};

struct FieldEvents {
  bool changed = false;
  bool submitted = false;
};

FieldEvents text_field(std::string_view label, std::string& text, const Field& options = {});

struct Property {
  std::string name;
  std::string value;
  std::string note;     // A quieter line under the value.
  std::string meaning;  // A tooltip.
  bool is_dimmed = false;
  Icon action = Icon::none;  // With one, the row can be pressed.
};

// A name and its value. Returns whether it was pressed.
bool property(const Property& row);
// Returns whether it was pressed.
bool notice(Severity severity, std::string_view headline, std::string_view text, bool is_button = false);
// `share` runs from 0 to 1.
void progress_bar(std::string_view label, float share);

}  // namespace tl::ui
