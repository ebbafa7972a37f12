// The parts of the shell that keep nothing from one frame to the next. Each has a file of its own.
#pragma once

#include "viewer/ui/paint.h"
#include "viewer/workspace.h"

namespace tl {

void draw_top_bar(Workspace& workspace, const ImRect& area);
void draw_start_page(Workspace& workspace, const ImRect& area);
// The progress of loading and the last error, over the top of the area.
void draw_status(Workspace& workspace, const ImRect& area);
// Opens on Workspace::shows_help.
void draw_help(Workspace& workspace);

// Our mark, on a square of that side.
void draw_logo(ImVec2 center, float side);

}  // namespace tl
