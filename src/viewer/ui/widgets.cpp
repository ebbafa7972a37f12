#include "viewer/ui/widgets.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.h"

namespace tl::ui {
namespace {

constexpr float icon_room = 24;
// Longer text is cut on the screen, and still copied whole.
constexpr std::size_t longest_shown = 1200;

bool can_be_pressed(Role role) {
  return role == Role::button || role == Role::tab || role == Role::menuitem || role == Role::option;
}

// Keeps the neighbours of the focused control in sight too, since only visible controls can take the focus next.
void scroll_to_show(const ImRect& area) {
  constexpr float margin = 64;
  const ImRect view = ImGui::GetCurrentWindow()->InnerRect;
  const float above = view.Min.y + margin - area.Min.y;
  const float below = area.Max.y + margin - view.Max.y;
  if (above > 0 && below < 0) ImGui::SetScrollY(ImGui::GetScrollY() - above);
  if (below > 0) ImGui::SetScrollY(ImGui::GetScrollY() + below);
}

void wrapped_text(Role role, std::string_view text, Style style, Color color) {
  const std::string shown = shortened(text, longest_shown);
  const float width = available_width();
  const Interaction item = place({.role = role, .label = std::string(text)}, {0, measure(shown, style, width).y});
  if (item.is_visible) draw_wrapped(item.area.Min, shown, style, color, width);
}

}  // namespace

Interaction place(Control control, ImVec2 size) {
  Mirror& mirror = context().mirror;
  const ImGuiWindow& window = *ImGui::GetCurrentWindow();
  if (size.x == 0) size.x = available_width();
  Interaction item{.id = mirror.id_for(control.label), .area = area_at(window.DC.CursorPos, size)};
  const bool takes_presses = can_be_pressed(control.role) && control.is_enabled;
  ImGui::ItemSize(size);
  ImGui::ItemAdd(item.area, takes_presses ? item.id : 0);
  if (mirror.was_just_focused(item.id)) scroll_to_show(item.area);
  item.is_visible = window.ClipRect.Overlaps(item.area);
  if (!item.is_visible) return item;

  const bool is_touch = ImGui::GetIO().MouseSource == ImGuiMouseSource_TouchScreen;
  if (takes_presses) {
    item.was_pressed = ImGui::ButtonBehavior(item.area, item.id, &item.is_hovered, nullptr);
    // A finger that dragged was scrolling.
    if (is_touch && ImGui::IsMouseDragPastThreshold(ImGuiMouseButton_Left, 10)) item.was_pressed = false;
    item.was_pressed |= mirror.was_activated(item.id);
    if (item.is_hovered) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  } else {
    item.is_hovered = ImGui::IsItemHovered();
  }
  item.is_pointed_out = (item.is_hovered && !is_touch) || mirror.is_focused(item.id);
  ImRect visible_area = item.area;
  visible_area.ClipWithFull(window.ClipRect);
  mirror.add(item.id, std::move(control), visible_area);
  return item;
}

float available_width() { return std::max(ImGui::GetContentRegionAvail().x, 1.0F); }

void continue_at_right(float width) {
  ImGui::SameLine();
  ImGui::SetCursorScreenPos(ImGui::GetCursorScreenPos() + ImVec2(std::max(available_width() - width, 0.0F), 0));
}

void continue_if_fits(float width) {
  const float right = ImGui::GetItemRectMax().x + ImGui::GetStyle().ItemSpacing.x + width;
  if (right <= ImGui::GetCursorScreenPos().x + available_width()) ImGui::SameLine();
}

void space(float height) { ImGui::Dummy({0, std::max(height - ImGui::GetStyle().ItemSpacing.y, 0.0F)}); }

void title(std::string_view text) { wrapped_text(Role::heading, text, Style::title, theme().text); }

void heading(std::string_view text) {
  const Interaction item = place({.role = Role::heading, .label = std::string(text)}, {0, 34});
  const ImRect& area = item.area;
  draw_line({area.Min.x, area.Min.y + 10, area.Max.x, area.Max.y - 2}, text, Style::strong, theme().text);
  fill({area.Min.x, area.Max.y - 1, area.Max.x, area.Max.y}, theme().border);
}

void paragraph(std::string_view text, Color color, Style style) { wrapped_text(Role::paragraph, text, style, color); }

void placeholder(Icon icon, std::string_view text, std::string_view explanation) {
  const float width = std::min(available_width(), 300.0F);
  const ImVec2 extent = measure(explanation, Style::small, width);
  const ImRect area = place({.role = Role::paragraph, .label = std::string(text), .value = std::string(explanation)},
                            {0, 124 + extent.y})
                          .area;
  const ImVec2 top(area.GetCenter().x, area.Min.y);
  ImGui::GetWindowDrawList()->AddCircleFilled(top + ImVec2(0, 56), 24, packed(theme().subtle));
  draw_icon(icon, top + ImVec2(0, 56), theme().quiet, 22);
  draw_line({area.Min.x, top.y + 90, area.Max.x, top.y + 112}, text, Style::strong, theme().text, Align::center);
  draw_wrapped(top + ImVec2(-extent.x / 2, 116), explanation, Style::small, theme().quiet, width);
}

float button_width(std::string_view label, const Button& options) {
  if (options.width > 0) return options.width;
  if (!options.shows_label) return control_height;
  const Style style = options.look == Look::primary ? Style::strong : Style::body;
  return measure(label, style).x + 24 + (options.icon == Icon::none ? 0 : icon_room - 2);
}

bool button(std::string_view label, const Button& options) {
  const Theme& colors = theme();
  const Interaction item =
      place({.label = std::string(label), .is_on = options.is_on, .is_enabled = options.is_enabled},
            {button_width(label, options), control_height});
  Color ink = options.look == Look::quiet && !item.is_hovered ? colors.quiet : colors.text;
  if (options.look == Look::primary && options.is_enabled) {
    fill(item.area, mix(colors.accent, colors.text, item.is_hovered ? 0.16F : 0), corner_radius);
    ink = colors.on_accent;
  } else if (options.is_on.value_or(false)) {
    fill(item.area, colors.tint(colors.accent), corner_radius);
    ink = colors.accent;
  } else {
    if (item.is_hovered) fill(item.area, colors.subtle, corner_radius);
    if (options.look != Look::quiet) outline(item.area, colors.border);
  }
  if (!options.is_enabled) ink = colors.faint;

  if (options.shows_label) {
    const Style style = options.look == Look::primary ? Style::strong : Style::body;
    const float lead = options.icon == Icon::none ? 0 : icon_room;
    const float margin = std::max(std::floor((item.area.GetWidth() - measure(label, style).x - lead) / 2), 8.0F);
    draw_icon(options.icon, {item.area.Min.x + margin + 8, item.area.GetCenter().y}, ink, 16);
    draw_line(inset(item.area, margin + lead, 4), label, style, ink);
  } else {
    draw_icon(options.icon, item.area.GetCenter(), ink);
  }
  const std::string_view hint = options.hint.empty() && !options.shows_label ? label : options.hint;
  if (item.is_pointed_out && !hint.empty()) draw_tooltip(item.area, hint);
  return item.was_pressed;
}

bool icon_button(std::string_view label, Icon icon, std::optional<bool> is_on) {
  return button(label, {.icon = icon, .look = Look::quiet, .shows_label = false, .is_on = is_on});
}

bool choice(std::span<const std::string> labels, std::size_t& chosen) {
  const std::size_t before = chosen;
  ImGui::PushStyleVarX(ImGuiStyleVar_ItemSpacing, 4);
  for (std::size_t index = 0; index < labels.size(); ++index) {
    if (index > 0) continue_if_fits(button_width(labels[index]));
    if (button(labels[index], {.look = Look::quiet, .is_on = index == before})) chosen = index;
  }
  ImGui::PopStyleVar();
  return chosen != before;
}

FieldEvents text_field(std::string_view label, std::string& text, const Field& options) {
  Mirror& mirror = context().mirror;
  const Theme& colors = theme();
  const ImRect frame =
      area_at(ImGui::GetCursorScreenPos(), {options.width > 0 ? options.width : available_width(), control_height});
  const ImRect inside = inset(frame, options.icon == Icon::none ? 10 : 32, 10);

  ImGui::BeginGroup();
  ImGui::SetCursorScreenPos(inside.Min);
  const Interaction item = place({.role = Role::textbox, .label = std::string(label), .value = text}, inside.GetSize());
  ImGui::SameLine(0, 0);
  ImGui::Dummy({10, control_height});
  ImGui::EndGroup();
  if (options.takes_focus) mirror.focus(item.id);
  const std::string* edit = mirror.edit_of(item.id);
  if (edit) text = *edit;

  const bool is_focused = mirror.is_focused(item.id);
  fill(frame, is_focused ? colors.panel : mix(colors.panel, colors.subtle, 0.6F), corner_radius);
  outline(frame, is_focused ? colors.accent : colors.border);
  draw_icon(options.icon, {frame.Min.x + 17, frame.GetCenter().y}, colors.faint, 16);
  if (text.empty()) draw_line(inside, options.hint, Style::body, colors.faint);
  // While it has the focus, the page's own input shows the text and the caret.
  if (!is_focused) draw_line(inside, text, Style::body, colors.text);
  return {.changed = edit != nullptr, .submitted = mirror.was_activated(item.id)};
}

bool property(const Property& row) {
  const Theme& colors = theme();
  constexpr float padding = 5;
  const bool is_button = row.action != Icon::none;
  const float name_width = std::floor(std::min(available_width() * 0.38F, 190.0F));
  const float value_width = std::max(available_width() - name_width - (is_button ? 20 : 0), 20.0F);
  const std::string name = shortened(row.name, longest_shown);
  const std::string value = shortened(row.value, longest_shown);
  const std::string note = shortened(row.note, longest_shown);
  const float value_height = measure(value, Style::code, value_width).y + 2;
  const float note_height = note.empty() ? 0 : measure(note, Style::small, value_width).y + 1;
  const float height = std::max(measure(name, Style::body, name_width - 10).y, value_height + note_height);

  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  const Interaction item = place({.role = is_button ? Role::button : Role::listitem,
                                  .label = row.name,
                                  .value = row.note.empty() ? row.value : concat(row.value, "\n", row.note)},
                                 {0, height + 2 * padding});
  ImGui::PopStyleVar();
  if (!item.is_visible) return false;

  if (item.is_hovered) fill(inset(item.area, -6, -6), mix(colors.panel, colors.subtle, 0.7F), corner_radius);
  const ImVec2 corner = item.area.Min + ImVec2(0, padding);
  draw_wrapped(corner, name, Style::body, row.is_dimmed ? colors.faint : colors.quiet, name_width - 10);
  draw_wrapped(corner + ImVec2(name_width, 2), value, Style::code, row.is_dimmed ? colors.faint : colors.text,
               value_width);
  draw_wrapped(corner + ImVec2(name_width, value_height + 1), note, Style::small, colors.quiet, value_width);
  draw_icon(row.action, {item.area.Max.x - 7, corner.y + 10}, item.is_hovered ? colors.accent : colors.faint, 14);
  if (item.is_pointed_out && !row.meaning.empty()) draw_tooltip(item.area, row.meaning);
  return item.was_pressed;
}

bool notice(Severity severity, std::string_view headline, std::string_view text, bool is_button) {
  const Theme& colors = theme();
  constexpr ImVec2 lead(36, 9);
  const float width = std::max(available_width() - lead.x - 10, 20.0F);
  const std::string shown = shortened(text, 4 * longest_shown);
  const float headline_height = headline.empty() ? 0 : 20;
  const Interaction item = place({.role = is_button ? Role::button : Role::paragraph,
                                  .label = std::string(headline.empty() ? text : headline),
                                  .value = std::string(headline.empty() ? "" : text)},
                                 {0, headline_height + measure(shown, Style::body, width).y + 2 * lead.y});
  if (!item.is_visible) return false;

  const Color color = colors.color_of(severity);
  fill(item.area, colors.tint(color), corner_radius);
  if (is_button && item.is_hovered) outline(item.area, color);
  draw_icon(severity == Severity::note ? Icon::info : Icon::warning, item.area.Min + ImVec2(18, 18), color, 16);
  draw_line(area_at(item.area.Min + lead, {width, 18}), headline, Style::strong, colors.text);
  draw_wrapped(item.area.Min + lead + ImVec2(0, headline_height), shown, Style::body, colors.text, width);
  return item.was_pressed;
}

void progress_bar(std::string_view label, float share) {
  share = std::clamp(share, 0.0F, 1.0F);
  const ImRect area =
      place({.role = Role::progressbar, .label = std::string(label), .value = concat(std::lround(share * 100))}, {0, 6})
          .area;
  fill(area, theme().subtle, 3);
  fill(area_at(area.Min, {std::max(area.GetWidth() * share, 6.0F), 6}), theme().accent, 3);
}

}  // namespace tl::ui
