// Our typefaces. A character that they lack is drawn by the browser, from the fonts of the user's system.
#pragma once

#include <imgui.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "core/tensor.h"
#include "viewer/ui/text_runs.h"

namespace tl::ui {

struct GlyphRequest {
  std::string_view text;  // One character, or one run: see text_runs.h.
  float em;               // In device pixels.
  int height;  // In rows of coverage values. The pen starts a quarter of it from the left, and two thirds down.
};

// Fills in the coverage and returns the advance.
using GlyphPainter = std::function<float(const GlyphRequest&, std::span<std::uint8_t> coverage)>;

class Fonts {
 public:
  // The TrueType files of the regular, the strong and the fixed-width face.
  Fonts(std::span<Bytes> files, GlyphPainter painter);
  ~Fonts();

  ImFont* regular;
  ImFont* strong;
  ImFont* code;
  TextRuns runs;

 private:
  struct BrowserLoader;

  ImFont* add(Bytes& file);

  std::unique_ptr<BrowserLoader> loader_;
};

}  // namespace tl::ui
