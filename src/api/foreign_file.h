#pragma once

#include <span>

#include "core/byte_source.h"

namespace tl {

// Throws an error that says what the files are, as far as their first bytes tell, when no format knows any of them.
[[noreturn]] void refuse_foreign_files(std::span<const Source> files);

}  // namespace tl
