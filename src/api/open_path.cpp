#include <dirent.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <iterator>
#include <memory>

#include "api/open.h"
#include "api/open_given.h"
#include "core/error.h"
#include "core/text.h"
#include "formats/registry/registry.h"
#include "io/folder.h"

namespace tl {
namespace {

struct FolderCloser {
  void operator()(DIR* folder) const { closedir(folder); }
};

// Only the folder's own entries are compared with the name, in any letter case. Empty if there is none.
std::string entry_named(const std::string& folder, std::string_view name, bool takes_only_copy) {
  const std::unique_ptr<DIR, FolderCloser> entries(opendir(folder.c_str()));
  const std::string plain_name = without_copy_number(name);
  std::string match;
  std::vector<std::string> copies;
  while (const dirent* entry = entries && match != name ? readdir(entries.get()) : nullptr) {
    if (equal_ignoring_case(entry->d_name, name)) match = entry->d_name;
    if (takes_only_copy && without_copy_number(entry->d_name) == plain_name) copies.emplace_back(entry->d_name);
  }
  return match.empty() && copies.size() == 1 ? copies.front() : match;
}

// With every link followed. Empty if it leads nowhere.
std::string real_path(const std::string& path) {
  std::array<char, PATH_MAX> buffer{};
  return realpath(path.c_str(), buffer.data()) != nullptr ? buffer.data() : "";
}

std::string folder_of(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "./" : path.substr(0, slash + 1);
}

// A model that is itself a link has a second folder, as in caches that keep all their files in one store.
bool lies_with_model(const std::string& path, const std::string& model) {
  const std::string real = real_path(path);
  const std::string folder = real_path(folder_of(model));
  return real.starts_with(folder == "/" ? folder : folder + '/') || folder_of(real) == folder_of(real_path(model));
}

// A name with a folder, such as "./weights.bin", is the model's own choice: not even a link takes it out of its folder.
// Any other follows from the model's name, and people do link those to weights that lie elsewhere.
Source find_beside(const std::string& model, std::string_view name) {
  const bool is_chosen = name.contains('/');
  std::string path = folder_of(model);
  for (const std::string_view part : split(name, '/')) {
    if (part == ".") continue;
    const std::string entry = entry_named(path, part, !is_chosen);
    if (entry.empty()) return nullptr;
    if (is_chosen && part.starts_with('.')) fail_invalid(name, " is hidden; give its path too, to have it read");
    path += entry + '/';
  }
  path.pop_back();
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return nullptr;
  const bool is_of_its_kind = !is_chosen && equal_ignoring_case(extension_of(real_path(path)), extension_of(name));
  if (!is_of_its_kind && !lies_with_model(path, model)) {
    fail_invalid(name, " is a link that leads out of the model's folder; give its path too, to have it read");
  }
  return file_source(path);
}

// Returns the path of the model. A link that leads out of the model's folder is left for find_beside to judge.
std::string add_folder(const std::string& folder, std::vector<Source>& files) {
  const std::string prefix = concat(file_name_of(real_path(folder)), "/");
  const std::vector<Source> inside = files_in_folder(folder, prefix, most_packed_files).value_or(std::vector<Source>());
  if (inside.empty()) fail_usage("the folder ", folder, " is empty");
  const auto path_of = [&](std::string_view name) { return concat(folder, "/", name.substr(prefix.size())); };
  const std::vector<GivenFile> given = unpack_files(inside);
  const auto found = std::ranges::find_if(given, [](const GivenFile& each) {
    const Format* format = recognize(*each.file);
    return format != nullptr && holds_graphs(*format);
  });
  const std::string model = path_of((found == given.end() ? given.front() : *found).path);
  std::ranges::copy_if(inside, std::back_inserter(files), [&](const Source& file) {
    const std::string path = path_of(file->name());
    return found == given.end() || lies_with_model(path, model) || recognize(*file) != nullptr;
  });
  return model;
}

}  // namespace

Document open_paths(const std::vector<std::string>& paths) {
  std::vector<Source> files;
  std::string model;
  for (const std::string& path : paths) {
    if (files.empty() && is_folder(path)) {
      model = add_folder(path, files);
    } else {
      if (files.empty()) model = path;
      files.push_back(file_source(path));
    }
  }
  OpenedFiles opened = open_files(files, [&](std::string_view name) { return find_beside(model, name); });
  for (const Source& file : opened.others) {
    if (!file->name().contains('/')) refuse_unused_file(*file);
  }
  if (!opened.tables.empty()) refuse_unused_file(*opened.tables[0].sources[0]);
  return std::move(opened.document);
}

}  // namespace tl
