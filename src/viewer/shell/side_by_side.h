// The two graphs of a comparison, each under the name of its file. Where there is room for one, the names are tabs.
#pragma once

#include "viewer/shell/pane.h"

namespace tl {

void draw_side_by_side(Comparison& comparison, Pane& first, Pane& second, const ImRect& area);

}  // namespace tl
