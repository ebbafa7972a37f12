#include "viewer/canvas/lettering.h"

#include <imgui_internal.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "viewer/canvas/box_looks.h"
#include "viewer/ui/context.h"

namespace tl::canvas {
namespace {

// ImGui sizes a font by its line.
constexpr float plex_line_per_em = 1.3F;
// Larger glyphs are rasterised at every eighth size and scaled, or a zoom would fill the atlas.
constexpr float largest_exact_size = 48;

template <class Action>
void each_glyph(ImFontBaked& font, std::string_view text, Action action) {
  const char* end = text.data() + text.size();
  for (const char* at = text.data(); at < end;) {
    unsigned character = 0;
    at += ImTextCharFromUtf8(&character, at, end);
    action(*font.FindGlyph(character));
  }
}

}  // namespace

float Lettering::opacity(TextRole role) const {
  const float faintest_size = role == TextRole::title ? 3.5F : 4.5F;
  return std::clamp((font_size(role) * zoom_ - faintest_size) / 1.5F, 0.0F, 1.0F);
}

void Lettering::write(const TextRun& run, ImVec2 corner, Color color) const {
  const auto ink = std::bit_cast<ImU32>(faded(color, opacity(run.role)));
  if ((ink & IM_COL32_A_MASK) == 0) return;
  const float scale = zoom_ * pixel_ratio_;
  const float size = font_size(run.role) * plex_line_per_em * scale;
  const bool is_exact = size <= largest_exact_size;
  ImFontBaked& font = *(is_strong(run.role) ? frame_.strong_font : frame_.regular_font)
                           ->GetFontBaked(is_exact ? std::round(size) : 8 * std::ceil(size / 8), 1);
  const std::string text = ui::context().fonts.runs.replaced(run.text);
  float natural_width = 0;
  each_glyph(font, text, [&](const ImFontGlyph& glyph) { natural_width += glyph.AdvanceX; });
  // The text takes its true width whatever size was rasterised, and never more than the layout left for it.
  const float room = static_cast<float>(text_width(run.text, run.role)) * scale;
  const float spacing = std::min(size / font.Size, room / std::max(natural_width, 1.0F));
  const float glyph_scale = is_exact ? 1 : size / font.Size;

  ImDrawList& list = *ImGui::GetWindowDrawList();
  ImVec2 pen(corner.x + run.x * scale - run.anchor * natural_width * spacing,
             std::round(corner.y + run.baseline * scale) - std::round(font.Ascent) * glyph_scale);
  each_glyph(font, text, [&](const ImFontGlyph& glyph) {
    if (glyph.Visible) {
      list.PrimReserve(6, 4);
      list.PrimRectUV((pen + ImVec2(glyph.X0, glyph.Y0) * glyph_scale) / pixel_ratio_,
                      (pen + ImVec2(glyph.X1, glyph.Y1) * glyph_scale) / pixel_ratio_, {glyph.U0, glyph.V0},
                      {glyph.U1, glyph.V1}, ink);
    }
    pen.x += glyph.AdvanceX * spacing;
  });
}

}  // namespace tl::canvas
