// Apart from the other sources, so that a module without a file system does not link one.
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

#include "core/byte_source.h"
#include "core/error.h"

namespace tl {
namespace {

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

class FileSource final : public ByteSource {
 public:
  FileSource(std::string name, std::uint64_t size, File file)
      : ByteSource(std::move(name), size), file_(std::move(file)) {}

 protected:
  void read_into(std::uint64_t offset, std::span<std::byte> destination) const override {
    if (fseeko(file_.get(), static_cast<off_t>(offset), SEEK_SET) != 0 ||
        std::fread(destination.data(), 1, destination.size(), file_.get()) != destination.size()) {
      fail_invalid(name(), " could not be read: it may have changed since it was opened");
    }
  }

 private:
  File file_;
};

}  // namespace

Source file_source(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) fail_usage("cannot open ", path, ": ", std::strerror(errno));
  if (!S_ISREG(status.st_mode))
    fail_usage(path, S_ISDIR(status.st_mode) ? " is a folder, not a file" : " is not a regular file");
  File file(std::fopen(path.c_str(), "rb"));
  if (!file) fail_usage("cannot open ", path, ": ", std::strerror(errno));
  return std::make_shared<FileSource>(std::string(file_name_of(path)), status.st_size, std::move(file));
}

}  // namespace tl
