#include "scene/box_look.h"

namespace tl {
namespace {

BoxLook tinted(Color color, const Palette& palette) {
  return {.solid = color,
          .header = mix(palette.surface, color, palette.is_dark ? 0.27F : 0.2F),
          .border = mix(palette.surface, color, palette.is_dark ? 0.7F : 0.8F),
          .title = mix(color, palette.text, palette.is_dark ? 0.7F : 0.62F)};
}

BoxLook filled(Color color, const Palette& palette) {
  const bool is_light = 299 * color.red + 587 * color.green + 114 * color.blue > 135'000;
  return {.solid = color,
          .header = color,
          .border = mix(color, palette.text, 0.2F),
          .title = is_light ? Palette::light().text : Palette::light().surface};
}

BoxLook flagged(BoxLook look, const Box& box, const Palette& palette) {
  if (box.has_error) {
    look.solid = look.border = palette.error;
    look.border_width = 2.5F;
  }
  return look;
}

}  // namespace

Color BoxLook::color_of(TextRole role, const Palette& palette) const {
  if (role == TextRole::title) return title;
  if (role == TextRole::tag) return mix(title, header, 0.2F);
  return role == TextRole::row_detail ? palette.text : palette.quiet_text;
}

BoxLook look_of(const Box& box, const Palette& palette) {
  const bool is_end = box.kind == BoxKind::input || box.kind == BoxKind::output;
  return flagged(is_end ? filled(mix(palette.text, palette.background, 0.16F), palette)
                        : tinted(palette.color_of(box.category), palette),
                 box, palette);
}

BoxLook look_of(const Box& box, const Palette& palette, Color header) {
  const Color grey = mix(palette.edge, palette.background, 0.35F);
  return flagged(header.alpha == 0 ? tinted(grey, palette) : filled(header, palette), box, palette);
}

}  // namespace tl
