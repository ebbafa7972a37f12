// How a palette colours one box.
#pragma once

#include "scene/palette.h"
#include "scene/scene.h"
#include "scene/typography.h"

namespace tl {

struct BoxLook {
  Color solid;  // All of it, when it is too small to show more.
  Color header;
  Color border;
  Color title;
  float border_width = measures::border_width;

  Color color_of(TextRole role, const Palette& palette) const;
};

BoxLook look_of(const Box& box, const Palette& palette);
// With the header in a colour that stands for a figure or a verdict. One with no alpha makes the box grey.
BoxLook look_of(const Box& box, const Palette& palette, Color header);

}  // namespace tl
