#include "core/limits.h"
#include "core/text.h"
#include "io/npy.h"
#include "io/npz.h"
#include "io/zip_archive.h"

namespace tl {

bool is_npz(std::span<const std::byte> head) { return is_zip(head); }

std::vector<NamedTensor> read_npz(const ByteSource& file) {
  constexpr std::string_view extension = ".npy";
  std::vector<NamedTensor> tensors;
  read_zip(
      file, limits::decoded_file_bytes, [&](std::string_view name) { return name.ends_with(extension); },
      [&](ZipEntry entry) {
        entry.name.resize(entry.name.size() - extension.size());
        tensors.push_back({std::move(entry.name), read_npy(entry.bytes)});
      });
  return tensors;
}

}  // namespace tl
