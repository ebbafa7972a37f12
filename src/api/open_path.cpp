#include <dirent.h>

#include <memory>

#include "api/open.h"
#include "core/text.h"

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

Document open_path(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  const std::string folder = slash == std::string::npos ? "./" : path.substr(0, slash + 1);
  return open_files({file_source(path)}, [&](std::string_view name) { return find_in_folder(folder, name); }).document;
}

}  // namespace tl
