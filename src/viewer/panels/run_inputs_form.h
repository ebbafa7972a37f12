#pragma once

#include "viewer/workspace.h"

namespace tl {

// The form for Workspace::inputs. Returns whether a field was submitted.
bool draw_inputs(Workspace& workspace);

}  // namespace tl
