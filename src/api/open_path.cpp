#include <dirent.h>

#include <algorithm>
#include <memory>

#include "api/open.h"
#include "core/error.h"

namespace tl {
namespace {

struct FolderCloser {
  void operator()(DIR* folder) const { closedir(folder); }
};

// Only the folder's own entries are compared with the name, so a model cannot reach a file outside its folder.
Source find_in_folder(const std::string& folder, std::string_view name) {
  const std::unique_ptr<DIR, FolderCloser> entries(opendir(folder.c_str()));
  std::string match;
  while (const dirent* entry = entries ? readdir(entries.get()) : nullptr) {
    const std::string_view entry_name = entry->d_name;
    if (entry->d_type != DT_DIR && match != name && equal_ignoring_case(entry_name, name)) match = entry_name;
  }
  return match.empty() ? nullptr : file_source(folder + match);
}

}  // namespace

Document open_paths(const std::vector<std::string>& paths) {
  std::vector<Source> files(paths.size());
  std::ranges::transform(paths, files.begin(), file_source);
  OpenedFiles opened = open_files(files, [&](std::string_view name) {
    const std::size_t slash = paths[0].rfind('/');
    return find_in_folder(slash == std::string::npos ? "./" : paths[0].substr(0, slash + 1), name);
  });
  if (!opened.others.empty() || !opened.tables.empty()) {
    const std::string& name = (opened.others.empty() ? opened.tables[0].sources[0] : opened.others[0])->name();
    fail_usage(name, " is neither the model's weights nor notes on it");
  }
  return std::move(opened.document);
}

}  // namespace tl
