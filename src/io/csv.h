#pragma once

#include <span>
#include <string>

#include "core/attribute.h"

namespace tl {

// One line of CSV. Text is quoted, and text that a spreadsheet would take for a formula gets a leading apostrophe.
// Numbers are bare, and `none` is an empty cell.
std::string csv_line(std::span<const Literal> cells);

}  // namespace tl
