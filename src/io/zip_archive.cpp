#include "io/zip_archive.h"

#include <unzip.h>

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "io/zip_stream.h"

namespace tl {
namespace {

class ZipArchive {
 public:
  struct Entry {
    std::string name;
    unz_file_info64 facts{};
    unz64_file_pos position{};
  };

  explicit ZipArchive(const ByteSource& file) : stream_{.source = &file, .size = file.size()} {
    zlib_filefunc64_def functions = stream_.functions();
    handle_.reset(unzOpen2_64("", &functions));
    stream_.require(handle_ && unzGetGlobalInfo64(handle_.get(), &summary_) == UNZ_OK);
  }
  ZipArchive(const ZipArchive&) = delete;
  ZipArchive& operator=(const ZipArchive&) = delete;

  std::uint64_t entry_count() const { return summary_.number_entry; }

  // Throws `over_limit` if they unpack to more than `most_bytes`.
  std::vector<Entry> entries(std::uint64_t most_bytes, const std::function<bool(std::string_view)>& is_wanted) {
    std::vector<Entry> entries;
    std::uint64_t room = most_bytes;
    std::string name(0xFFFF, '\0');
    for (std::uint64_t index = 0; index < summary_.number_entry; ++index) {
      Entry entry;
      stream_.require((index == 0 || unzGoToNextFile(handle_.get()) == UNZ_OK) &&
                      unzGetFilePos64(handle_.get(), &entry.position) == UNZ_OK &&
                      unzGetCurrentFileInfo64(handle_.get(), &entry.facts, name.data(), name.size(), nullptr, 0,
                                              nullptr, 0) == UNZ_OK);
      entry.name = name.substr(0, entry.facts.size_filename);
      if (!is_wanted(entry.name)) continue;
      require_readable(entry);
      if (entry.facts.uncompressed_size > room)
        fail_over_limit("the archive unpacks to more than ", byte_size_text(most_bytes));
      room -= entry.facts.uncompressed_size;
      entries.push_back(std::move(entry));
    }
    return entries;
  }

  // The checksum is compared if that is all of the entry.
  Bytes unpack_start(const Entry& entry, std::uint64_t size) {
    Bytes bytes(static_cast<std::size_t>(size));
    stream_.require(
        unzGoToFilePos64(handle_.get(), &entry.position) == UNZ_OK && unzOpenCurrentFile(handle_.get()) == UNZ_OK &&
        unzReadCurrentFile(handle_.get(), bytes.data(), static_cast<unsigned>(size)) == static_cast<int>(size) &&
        unzCloseCurrentFile(handle_.get()) == UNZ_OK);
    return bytes;
  }

 private:
  void require_readable(const Entry& entry) const {
    const unz_file_info64& facts = entry.facts;
    if ((facts.flag & 1U) != 0) fail_unsupported("the archive is encrypted: unpack it first");
    if (facts.compression_method != 0 && facts.compression_method != Z_DEFLATED)
      fail_unsupported("the archive is compressed with another method than deflate: unpack it first");
    // So that a false size takes no memory.
    constexpr std::uint64_t best_ratio_of_deflate = 1032;
    stream_.require(facts.compressed_size <= stream_.size &&
                    facts.uncompressed_size / best_ratio_of_deflate <= facts.compressed_size);
  }

  ZipStream stream_;
  std::unique_ptr<void, int (*)(unzFile)> handle_{nullptr, unzClose};
  unz_global_info64 summary_{};
};

// Most files of an archive are only looked at to tell what they are, so the rest is unpacked when it is first read.
class ZippedFile final : public ByteSource {
 public:
  ZippedFile(std::string path, Source file, std::shared_ptr<ZipArchive> archive, ZipArchive::Entry entry)
      : ByteSource(std::move(path), entry.facts.uncompressed_size),
        file_(std::move(file)),
        archive_(std::move(archive)),
        entry_(std::move(entry)) {}

 private:
  void read_into(std::uint64_t offset, std::span<std::byte> destination) const override {
    constexpr std::uint64_t head_bytes = 1U << 16U;
    const std::uint64_t end = offset + destination.size();
    if (unpacked_.size() < end) unpacked_ = archive_->unpack_start(entry_, end <= head_bytes ? end : size());
    std::copy_n(unpacked_.data() + offset, destination.size(), destination.data());
    if (unpacked_.size() <= head_bytes) unpacked_ = Bytes();
  }

  Source file_;  // The archive reads it.
  std::shared_ptr<ZipArchive> archive_;
  ZipArchive::Entry entry_;
  mutable Bytes unpacked_;
};

std::string with_slashes(std::string_view name) {
  std::string path(name);
  std::ranges::replace(path, '\\', '/');
  return path;
}

bool is_shown(std::string_view name) {
  const std::string path = with_slashes(name);
  const auto is_hidden = [](std::string_view part) { return part.starts_with('.') && part != "." && part != ".."; };
  return !file_name_of(path).empty() && std::ranges::none_of(split(path, '/'), is_hidden);
}

}  // namespace

bool is_zip(std::span<const std::byte> head) {
  return as_text(head).starts_with("PK\3\4") || as_text(head).starts_with("PK\5\6");
}

void read_zip(const ByteSource& file, std::uint64_t most_bytes, const std::function<bool(std::string_view)>& is_wanted,
              const std::function<void(ZipEntry)>& take) {
  ZipArchive archive(file);
  for (const ZipArchive::Entry& entry : archive.entries(most_bytes, is_wanted))
    take({entry.name, archive.unpack_start(entry, entry.facts.uncompressed_size)});
}

std::vector<Source> files_in_zip(const Source& file, std::uint64_t most_bytes, std::size_t most_files) {
  const auto archive = std::make_shared<ZipArchive>(*file);
  // Folders and hidden files have entries too.
  constexpr std::size_t entries_for_a_file = 6;
  if (archive->entry_count() > most_files * entries_for_a_file)
    fail_over_limit("the archive holds more than ", grouped_text(most_files), " files: open the model's own");
  std::vector<Source> files;
  for (const ZipArchive::Entry& entry : archive->entries(most_bytes, is_shown)) {
    files.push_back(
        std::make_shared<ZippedFile>(concat(file->name(), "/", with_slashes(entry.name)), file, archive, entry));
  }
  return files;
}

}  // namespace tl
