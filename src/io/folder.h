#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/byte_source.h"

namespace tl {

bool is_folder(const std::string& path);

// The files in a folder and in those under it, each named by `prefix` and its path from there; hidden ones, and
// subfolders that cannot be read, are left out. The search ends with one file more than `most`. None is held open,
// since there may be thousands. Nothing if the path is no folder.
std::optional<std::vector<Source>> files_in_folder(const std::string& path, const std::string& prefix = "",
                                                   std::size_t most = SIZE_MAX);

}  // namespace tl
