// Our typefaces. A character that they lack is drawn by the browser, from the fonts of the user's system.
#pragma once

#include <imgui.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "core/tensor.h"

namespace tl::ui {

struct GlyphRequest {
  char32_t character;
  float em;  // In device pixels.
  int side;  // Of the square of coverage values. The pen starts a quarter across it and two thirds down.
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

 private:
  struct BrowserLoader;

  ImFont* add(Bytes& file);

  std::unique_ptr<BrowserLoader> loader_;
};

}  // namespace tl::ui
