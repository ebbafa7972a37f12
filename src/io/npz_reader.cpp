#include <unzip.h>

#include "core/error.h"
#include "core/limits.h"
#include "io/npy.h"
#include "io/npz.h"
#include "io/zip_stream.h"

namespace tl {
namespace {

struct ArchiveCloser {
  void operator()(void* archive) const { unzClose(archive); }
};

Bytes read_entry(unzFile archive, const ZipStream& stream, std::uint64_t size) {
  Bytes bytes(static_cast<std::size_t>(size));
  stream.require(unzOpenCurrentFile(archive) == UNZ_OK);
  stream.require(unzReadCurrentFile(archive, bytes.data(), static_cast<unsigned>(size)) == static_cast<int>(size));
  stream.require(unzCloseCurrentFile(archive) == UNZ_OK);
  return bytes;
}

}  // namespace

bool is_npz(std::span<const std::byte> head) {
  return as_text(head).starts_with("PK\3\4") || as_text(head).starts_with("PK\5\6");
}

std::vector<NamedTensor> read_npz(const ByteSource& file) {
  ZipStream stream{.source = &file, .size = file.size()};
  zlib_filefunc64_def functions = stream.functions();
  const std::unique_ptr<void, ArchiveCloser> archive(unzOpen2_64("", &functions));
  unz_global_info64 summary{};
  stream.require(archive && unzGetGlobalInfo64(archive.get(), &summary) == UNZ_OK);

  std::vector<NamedTensor> tensors;
  std::uint64_t room = limits::decoded_file_bytes;
  for (std::uint64_t index = 0; index < summary.number_entry; ++index) {
    stream.require(index == 0 || unzGoToNextFile(archive.get()) == UNZ_OK);
    unz_file_info64 entry{};
    std::string name(0xFFFF, '\0');
    stream.require(unzGetCurrentFileInfo64(archive.get(), &entry, name.data(), name.size(), nullptr, 0, nullptr, 0) ==
                   UNZ_OK);
    name.resize(entry.size_filename);
    if (!name.ends_with(".npy")) continue;
    if (entry.uncompressed_size > room)
      fail_over_limit("the arrays take more than ", byte_size_text(limits::decoded_file_bytes));
    room -= entry.uncompressed_size;
    tensors.push_back(
        {name.substr(0, name.size() - 4), read_npy(read_entry(archive.get(), stream, entry.uncompressed_size))});
  }
  return tensors;
}

}  // namespace tl
