#pragma once

#include <imgui.h>

#include <cstdint>

#include "scene/palette.h"

namespace tl::ui {

enum class Icon : std::uint8_t {
  none,
  back,
  book,
  chart,
  check,
  chevron_down,
  chevron_right,
  chevron_up,
  close,
  compare,
  copy,
  download,
  fit,
  focus,
  fold,
  folder,
  grid,
  help,
  info,
  layers,
  left_right,
  logo,
  map,
  minus,
  moon,
  partitions,
  play,
  plus,
  search,
  shield,
  sun,
  swap,
  table,
  top_down,
  warning,
};

void draw_icon(Icon icon, ImVec2 center, Color color, float size = 18);

}  // namespace tl::ui
