#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "core/error.h"
#include "io/byte_sink.h"

namespace tl {

FileSink::FileSink(std::string path) : path_(std::move(path)), draft_path_(path_ + ".partial") {
  // The move would replace a device or a pipe, not write to it.
  struct stat status{};
  if (stat(path_.c_str(), &status) == 0 && !S_ISREG(status.st_mode))
    fail_usage("cannot write ", path_, ": it is not a regular file");
  file_ = std::fopen(draft_path_.c_str(), "wb");
  if (file_ == nullptr) fail_to_write();
}

FileSink::~FileSink() {
  if (file_ != nullptr) std::fclose(file_);
  std::remove(draft_path_.c_str());
}

void FileSink::write(std::uint64_t offset, std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  if (fseeko(file_, static_cast<off_t>(offset), SEEK_SET) != 0 ||
      std::fwrite(bytes.data(), bytes.size(), 1, file_) != 1) {
    fail_to_write();
  }
}

void FileSink::commit() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0 || std::rename(draft_path_.c_str(), path_.c_str()) != 0)
    fail_to_write();
}

void FileSink::fail_to_write() const { fail_usage("cannot write ", path_, ": ", std::strerror(errno)); }

}  // namespace tl
