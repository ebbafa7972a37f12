#include "viewer/ui/theme.h"

namespace tl::ui {

Theme Theme::light() {
  return {.palette = &Palette::light(),
          .panel = Color::of(0xFFFFFF),
          .raised = Color::of(0xFFFFFF),
          .subtle = Color::of(0xF1F3F7),
          .border = Color::of(0xDFE3EA),
          .text = Color::of(0x171D29),
          .quiet = Color::of(0x566073),
          .faint = Color::of(0x858EA0),
          .accent = Palette::light().accent,
          .on_accent = Color::of(0xFFFFFF),
          .error = Color::of(0xC93A1C),
          .warning = Color::of(0xA66A00),
          .good = Color::of(0x00806A)};
}

Theme Theme::dark() {
  return {.palette = &Palette::dark(),
          .panel = Color::of(0x191D25),
          .raised = Color::of(0x21262F),
          .subtle = Color::of(0x2A303B),
          .border = Color::of(0x323945),
          .text = Color::of(0xE7EAF0),
          .quiet = Color::of(0xA3ACBC),
          .faint = Color::of(0x778194),
          .accent = Palette::dark().accent,
          .on_accent = Color::of(0x0C1018),
          .error = Color::of(0xFF8566),
          .warning = Color::of(0xEDB94F),
          .good = Color::of(0x45CBAE)};
}

Color Theme::color_of(Severity severity) const {
  switch (severity) {
    case Severity::error: return error;
    case Severity::warning: return warning;
    case Severity::note: break;
  }
  return accent;
}

Color Theme::tint(Color color) const { return mix(panel, color, palette->is_dark ? 0.17F : 0.09F); }

void Theme::apply() const {
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {0, 0};
  style.WindowMinSize = {1, 1};
  style.WindowBorderSize = 0;
  style.ItemSpacing = {8, 8};
  style.PopupRounding = 8;
  style.PopupBorderSize = 1;
  style.ScrollbarSize = 11;
  // The texture's lines are made for a pixel ratio of 1.
  style.AntiAliasedLinesUseTex = false;
  style.CircleTessellationMaxError = 0.1F;

  const auto set = [&](ImGuiCol index, Color color) {
    style.Colors[index] = ImGui::ColorConvertU32ToFloat4(packed(color));
  };
  set(ImGuiCol_Text, text);
  set(ImGuiCol_WindowBg, panel);
  set(ImGuiCol_PopupBg, raised);
  set(ImGuiCol_Border, border);
  set(ImGuiCol_ModalWindowDimBg, {});
  set(ImGuiCol_ScrollbarBg, {});
  set(ImGuiCol_ScrollbarGrab, mix(border, faint, 0.25F));
  set(ImGuiCol_ScrollbarGrabHovered, faint);
  set(ImGuiCol_ScrollbarGrabActive, quiet);
}

}  // namespace tl::ui
