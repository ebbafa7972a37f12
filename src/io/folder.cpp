#include "io/folder.h"

#include <dirent.h>
#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "core/error.h"

namespace tl {
namespace {

class ClosedFile final : public ByteSource {
 public:
  ClosedFile(std::string name, std::uint64_t size, std::string path)
      : ByteSource(std::move(name), size), path_(std::move(path)) {}

 private:
  void read_into(std::uint64_t offset, std::span<std::byte> destination) const override {
    std::ranges::copy(file_source(path_)->read(offset, destination.size()), destination.begin());
  }

  std::string path_;
};

// False if the folder cannot be opened.
bool add_files(const std::string& folder, const std::string& prefix, std::size_t most, std::vector<Source>& files) {
  const std::unique_ptr<DIR, int (*)(DIR*)> entries(opendir(folder.c_str()), closedir);
  if (!entries) return false;
  while (const dirent* entry = readdir(entries.get())) {
    if (files.size() > most) break;
    const std::string name = prefix + entry->d_name;
    const std::string path = folder + entry->d_name;
    struct stat status{};
    if (entry->d_name[0] == '.' || lstat(path.c_str(), &status) != 0) continue;
    // A link is followed to a file, but not to a folder, which could lead round in a circle.
    if (S_ISDIR(status.st_mode)) {
      add_files(path + '/', name + '/', most, files);
    } else if (stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
      files.push_back(std::make_shared<ClosedFile>(name, status.st_size, path));
    }
  }
  return true;
}

}  // namespace

bool is_folder(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

std::optional<std::vector<Source>> files_in_folder(const std::string& path, const std::string& prefix,
                                                   std::size_t most) {
  if (!is_folder(path)) return std::nullopt;
  std::vector<Source> files;
  if (!add_files(path + '/', prefix, most, files)) fail_usage("cannot open the folder ", path);
  std::ranges::sort(files, {}, &ByteSource::name);
  return files;
}

}  // namespace tl
