#include "api/open_given.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/error.h"
#include "core/limits.h"
#include "io/zip_archive.h"

namespace tl {
namespace {

class RenamedFile final : public ByteSource {
 public:
  RenamedFile(Source file, std::string_view name)
      : ByteSource(std::string(name), file->size()), file_(std::move(file)) {}

 private:
  void read_into(std::uint64_t offset, std::span<std::byte> destination) const override {
    std::ranges::copy(file_->read(offset, destination.size()), destination.begin());
  }

  Source file_;
};

std::vector<Source> files_in_archive(const Source& archive) try {
  std::vector<Source> files = files_in_zip(archive, limits::decoded_file_bytes, most_packed_files);
  if (files.empty()) fail_invalid("the archive is empty");
  return files;
} catch (Error& error) {
  error.name_file(archive->name());
  throw;
}

}  // namespace

std::string without_copy_number(std::string_view name) {
  std::string_view stem = stem_of(name);
  const std::size_t bracket = stem.rfind('(');
  const bool is_numbered = bracket != std::string_view::npos && stem.ends_with(')') &&
                           parse_integer(stem.substr(bracket + 1, stem.size() - bracket - 2));
  if (is_numbered) stem = trim(stem.substr(0, bracket));
  return lower_case(concat(stem, extension_of(name)));
}

Source renamed(Source file, std::string_view name) { return std::make_shared<RenamedFile>(std::move(file), name); }

bool is_archive(const ByteSource& file) {
  return !file.name().contains('/') && !equal_ignoring_case(extension_of(file.name()), ".npz") &&
         is_zip(file.read(0, std::min<std::uint64_t>(file.size(), 4)));
}

bool is_packed(const ByteSource& file) { return file.name().contains('/') || is_archive(file); }

std::vector<GivenFile> unpack_files(const std::vector<Source>& files) {
  std::vector<GivenFile> given;
  std::size_t packed = 0;
  for (const Source& origin : files) {
    for (const Source& file : is_archive(*origin) ? files_in_archive(origin) : std::vector{origin}) {
      const std::string& path = file->name();
      if (path.contains('/') && ++packed > most_packed_files) {
        fail_over_limit(path.substr(0, path.find('/')), " holds more than ", grouped_text(most_packed_files),
                        " files: open the model's own");
      }
      given.push_back({path, path.contains('/') ? renamed(file, file_name_of(path)) : file, origin});
    }
  }
  return given;
}

const GivenFile* companion_among(const std::vector<GivenFile>& files, const GivenFile& model, std::string_view name) {
  if (name.starts_with("./")) name.remove_prefix(2);
  if (const auto loose = std::ranges::find(files, file_name_of(name), &GivenFile::path); loose != files.end())
    return &*loose;
  const std::string path = concat(model.folder(), name);
  const std::string plain_name = without_copy_number(name);
  const auto has_name = [&](const GivenFile& each) {
    return equal_ignoring_case(each.file->name(), file_name_of(name));
  };
  // The other folders of the model's own archive or folder hold other things.
  const auto is_at_hand = [&](const GivenFile& each) { return each.is_loose() || model.is_loose(); };
  const auto is_in_place = [&](const GivenFile& each) {
    return equal_ignoring_case(each.folder(), std::string_view(path).substr(0, path.rfind('/') + 1));
  };

  // From the surest to the boldest. A rule that fits several files decides nothing.
  const std::initializer_list<std::function<bool(const GivenFile&)>> rules{
      [&](const GivenFile& each) { return each.path == path; },
      [&](const GivenFile& each) { return is_in_place(each) && has_name(each); },
      [&](const GivenFile& each) { return model.is_loose() && each.path.ends_with(concat("/", name)); },
      [&](const GivenFile& each) { return is_at_hand(each) && has_name(each); },
      [&](const GivenFile& each) {
        return (is_at_hand(each) || is_in_place(each)) && without_copy_number(each.path) == plain_name;
      },
      [&](const GivenFile& each) {
        return each.is_loose() && equal_ignoring_case(extension_of(each.path), extension_of(name));
      },
  };
  for (const auto& fits : rules) {
    if (std::ranges::count_if(files, fits) == 1) return &*std::ranges::find_if(files, fits);
  }
  return nullptr;
}

}  // namespace tl
