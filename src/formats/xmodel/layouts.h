#pragma once

#include "formats/document.h"

namespace tl::xmodel {

// Names the axes of what spatial operators read and write, and of the values that share those axes. A graph input
// thereby shows as NHWC, whatever the network's author wrote.
void mark_layouts(Document& document);

}  // namespace tl::xmodel
