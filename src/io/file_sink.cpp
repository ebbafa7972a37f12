#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "core/error.h"
#include "io/byte_sink.h"

namespace tl {
namespace {

// Never a file that is there already, which may be another writer's, or a link. Null if none can be made.
std::FILE* open_draft(const std::string& path, std::string& draft_path) {
  for (int number = 1;; ++number) {
    const std::string free_path = concat(path, ".", number, ".partial");
    std::FILE* file = std::fopen(free_path.c_str(), "wbx");
    if (file != nullptr) draft_path = free_path;
    if (file != nullptr || errno != EEXIST) return file;
  }
}

}  // namespace

FileSink::FileSink(std::string path) : path_(std::move(path)) {
  // The move would replace a device or a pipe, not write to it.
  struct stat status{};
  if (stat(path_.c_str(), &status) == 0 && !S_ISREG(status.st_mode))
    fail_usage("cannot write ", path_, ": it is not a regular file");
  // Only a trial, so that a run that is interrupted before it has a result leaves nothing behind.
  std::string trial_path;
  std::FILE* trial = open_draft(path_, trial_path);
  if (trial == nullptr) fail_to_write();
  std::fclose(trial);
  std::remove(trial_path.c_str());
}

FileSink::~FileSink() {
  if (file_ != nullptr) std::fclose(file_);
  if (!draft_path_.empty()) std::remove(draft_path_.c_str());
}

void FileSink::write(std::uint64_t offset, std::span<const std::byte> bytes) {
  if (file_ == nullptr) file_ = open_draft(path_, draft_path_);
  if (file_ == nullptr || fseeko(file_, static_cast<off_t>(offset), SEEK_SET) != 0 ||
      (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file_) != 1)) {
    fail_to_write();
  }
}

void FileSink::commit() {
  write(0, {});
  // A file that was private stays so.
  if (struct stat replaced{}; stat(path_.c_str(), &replaced) == 0) fchmod(fileno(file_), replaced.st_mode & 0777U);
  if (std::fflush(file_) != 0 || fsync(fileno(file_)) != 0 || std::fclose(std::exchange(file_, nullptr)) != 0 ||
      std::rename(draft_path_.c_str(), path_.c_str()) != 0) {
    fail_to_write();
  }
  draft_path_.clear();
}

void FileSink::fail_to_write() const { fail_usage("cannot write ", path_, ": ", std::strerror(errno)); }

}  // namespace tl
