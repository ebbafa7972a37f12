#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/byte_source.h"

namespace tl {

struct ZipEntry {
  std::string name;
  Bytes bytes;
};

bool is_zip(std::span<const std::byte> head);

// Hands over each wanted entry, in the archive's order. The archive may follow other bytes in its file.
// Throws `invalid` for a damaged archive, and `over_limit` if the wanted entries unpack to more than `most_bytes`.
void read_zip(const ByteSource& file, std::uint64_t most_bytes, const std::function<bool(std::string_view)>& is_wanted,
              const std::function<void(ZipEntry)>& take);

// Each is named by its path, such as "net.zip/data/w.bin", and is unpacked when it is read; hidden ones are left out.
// Throws as read_zip does, and `over_limit` at once for far more than `most_files`.
std::vector<Source> files_in_zip(const Source& file, std::uint64_t most_bytes, std::size_t most_files);

}  // namespace tl
