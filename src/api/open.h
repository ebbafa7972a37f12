#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/format.h"

namespace tl {

struct OpenedFiles {
  // The file with a graph; where there is none, the first table.
  Document document;
  // Tables that came with a model and are not its notes: operator lists to hold it against.
  std::vector<Document> tables;
  // Files that were neither read nor asked for, such as inputs.
  std::vector<Source> others;
};

// The other formats are tables.
bool holds_graphs(const Format& format);

// Opens files that were given together: a model, its weights, its notes. Each is recognised by its content.
// They may be in a zip archive, or in a folder, and are then named by their paths.
// `beside` is asked for a companion file that is not among them.
OpenedFiles open_files(const std::vector<Source>& files, const FindFile& beside = {});

// Opens files on disk, with the companions that lie beside the first, which may also be the model's folder.
// Throws `usage` for one that plays no part.
Document open_paths(const std::vector<std::string>& paths);

// Throws `usage`.
[[noreturn]] void refuse_unused_file(const ByteSource& file);

}  // namespace tl
