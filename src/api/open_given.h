// Files that were given together: loose, in a folder, or in a zip archive.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/byte_source.h"

namespace tl {

// web/dropped_files.ts stops walking a folder just past this.
inline constexpr std::size_t most_packed_files = 10'000;

struct GivenFile {
  // Such as "net/data/w.bin" or "net.zip/w.bin"; only a name if it is loose.
  std::string path;
  // Named without its folder.
  Source file;
  // As it was given: the file, or the archive that holds it.
  Source origin;

  bool is_loose() const { return !path.contains('/'); }
  std::string_view folder() const { return std::string_view(path).substr(0, path.rfind('/') + 1); }
};

Source renamed(Source file, std::string_view name);
// In lower case. Browsers rename a second download to "model (1).bin", or to "model(1).bin".
std::string without_copy_number(std::string_view name);

// A zip archive, unless it is NumPy's.
bool is_archive(const ByteSource& file);
// An archive, or a file of a folder, which is named by its path. What is of no use in those is passed over.
bool is_packed(const ByteSource& file);

// Puts the files of each archive in its place. Throws `over_limit` for too many.
std::vector<GivenFile> unpack_files(const std::vector<Source>& files);

// The one that a model means by a name such as "model.bin" or "./data/w.bin". Null if there is none.
const GivenFile* companion_among(const std::vector<GivenFile>& files, const GivenFile& model, std::string_view name);

}  // namespace tl
