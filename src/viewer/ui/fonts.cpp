#include "viewer/ui/fonts.h"

#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

namespace tl::ui {
namespace {

// ImGui sizes a font by its line, the browser by its em.
constexpr float line_per_em = 1.3F;

ImRect inked_area(std::span<const std::uint8_t> coverage, int width, int height) {
  ImRect area(FLT_MAX, FLT_MAX, 0, 0);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (coverage[y * width + x] != 0) area.Add(ImRect(ImVec4(x, y, x + 1, y + 1)));
    }
  }
  return area;
}

}  // namespace

struct Fonts::BrowserLoader : ImFontLoader {
  GlyphPainter painter;
  const TextRuns& runs;

  BrowserLoader(GlyphPainter glyph_painter, const TextRuns& text_runs)
      : painter(std::move(glyph_painter)), runs(text_runs) {
    Name = "browser";
    FontSrcContainsGlyph = [](ImFontAtlas*, ImFontConfig*, ImWchar) { return true; };
    FontBakedLoadGlyph = load;
  }

  static bool load(ImFontAtlas* atlas, ImFontConfig* source, ImFontBaked* baked, void* /*data*/, ImWchar character,
                   ImFontGlyph* glyph, float* advance_only) {
    const float density = baked->RasterizerDensity;
    const float em = baked->Size / line_per_em * density;
    // A multiple of 12 puts the pen on a whole pixel.
    const int height = 12 * static_cast<int>(std::ceil(em / 5));
    const BrowserLoader& loader = *static_cast<const BrowserLoader*>(source->FontLoader);
    const std::string text = loader.runs.text_of(character);
    const int width = height + (ImTextCountCharsFromUtf8(text.c_str(), nullptr) - 1) * height / 2;
    std::vector<std::uint8_t> coverage(static_cast<std::size_t>(width) * height);
    const float advance = loader.painter({.text = text, .em = em, .height = height}, coverage) / density;
    (advance_only ? *advance_only : glyph->AdvanceX) = advance;
    const ImRect ink = inked_area(coverage, width, height);
    if (advance_only || ink.IsInverted()) return true;

    glyph->PackId = ImFontAtlasPackAddRect(atlas, static_cast<int>(ink.GetWidth()), static_cast<int>(ink.GetHeight()));
    if (glyph->PackId == ImFontAtlasRectId_Invalid) return false;
    const ImVec2 pen = ImVec2(1.0F / 4, 2.0F / 3) * static_cast<float>(height);
    glyph->X0 = (ink.Min.x - pen.x) / density;
    glyph->X1 = (ink.Max.x - pen.x) / density;
    glyph->Y0 = (ink.Min.y - pen.y) / density + baked->Ascent;
    glyph->Y1 = (ink.Max.y - pen.y) / density + baked->Ascent;
    glyph->Visible = true;
    const std::uint8_t* first = &coverage[static_cast<int>(ink.Min.y) * width + static_cast<int>(ink.Min.x)];
    ImFontAtlasBakedSetFontGlyphBitmap(atlas, baked, source, glyph, ImFontAtlasPackGetRect(atlas, glyph->PackId), first,
                                       ImTextureFormat_Alpha8, width);
    return true;
  }
};

Fonts::Fonts(std::span<Bytes> files, GlyphPainter painter)
    : loader_(std::make_unique<BrowserLoader>(std::move(painter), runs)) {
  regular = add(files[0]);
  strong = add(files[1]);
  code = add(files[2]);
  ImGui::GetStyle().FontSizeBase = 17;
}

// The atlas must not outlive the loader that it points to.
Fonts::~Fonts() { ImGui::GetIO().Fonts->ClearFonts(); }

ImFont* Fonts::add(Bytes& file) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFontConfig own;
  own.FontDataOwnedByAtlas = false;
  constexpr std::array<ImWchar, 3> stand_ins{TextRuns::first_stand_in, TextRuns::last_stand_in, 0};
  own.GlyphExcludeRanges = stand_ins.data();
  ImFont* font = atlas.AddFontFromMemoryTTF(file.data(), static_cast<int>(file.size()), 0, &own);
  // ImGui loads this one at every size. Its own choice is one that only the browser has, which is slow to ask.
  font->FallbackChar = '?';
  ImFontConfig fallback;
  fallback.MergeMode = true;
  fallback.FontLoader = loader_.get();
  atlas.AddFont(&fallback);
  return font;
}

}  // namespace tl::ui
