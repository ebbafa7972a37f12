#include "bindings/worker.h"

#include <emscripten.h>

#include <algorithm>
#include <new>
#include <utility>

#include "bindings/door.h"
#include "formats/format.h"

// A double holds any file offset exactly.
// clang-format off
EM_JS(bool, host_read, (unsigned handle, double offset, void* destination, size_t size), {
  return Module.host.read(handle, offset, destination >>> 0, size >>> 0);
});
EM_JS(void, host_hold, (unsigned handle, int change), { Module.host.hold(handle, change); });
// clang-format on

namespace tl {
namespace {

class PageFile final : public ByteSource {
 public:
  explicit PageFile(const Fields& file)
      : ByteSource(std::string(file.text("name")), file.integer("size")), handle_(file.index("handle")) {
    host_hold(handle_, 1);
  }
  ~PageFile() override { host_hold(handle_, -1); }

 private:
  void read_into(std::uint64_t offset, std::span<std::byte> destination) const override {
    if (offset + destination.size() > Probe::head_bytes) return read_from_page(offset, destination);
    if (head_.empty()) {
      Bytes head(static_cast<std::size_t>(std::min(size(), Probe::head_bytes)));
      read_from_page(0, head);
      head_ = std::move(head);
    }
    std::copy_n(head_.data() + offset, destination.size(), destination.data());
  }

  void read_from_page(std::uint64_t offset, std::span<std::byte> destination) const {
    if (host_read(handle_, static_cast<double>(offset), destination.data(), destination.size())) return;
    fail_usage(name(), " cannot be read: it is a folder, or it was changed or moved after it was chosen");
  }

  std::uint32_t handle_;
  mutable Bytes head_;  // Many look at it to tell what the file is, and each read is a round trip to the browser.
};

Message answer_or_failure(const std::function<Message()>& answer) {
  try {
    return answer();
  } catch (const Error& error) {
    return failure_of(error);
  } catch (const std::bad_alloc&) {
    return failure_of({ErrorKind::over_limit, "this takes more memory than the browser gives a page"});
  } catch (const std::exception& error) {
    return failure_of({ErrorKind::invalid, error.what()});
  }
}

}  // namespace

std::vector<Source> files_of(const Message& request) {
  std::vector<Source> files;
  for (const Fields& file : request.records("files")) files.push_back(std::make_shared<PageFile>(file));
  return files;
}

std::vector<NamedShape> sizes_of(const Message& request) {
  std::vector<NamedShape> sizes;
  for (const Fields& size : request.records("sizes"))
    sizes.push_back({std::string(size.text("name")), size.integers("shape")});
  return sizes;
}

Message reply_with(Bytes buffer) {
  Message reply("reply");
  reply.buffers.push_back(std::move(buffer));
  return reply;
}

Message failure_of(const Error& error) {
  return Message("failure").set("kind", name_of(error.kind())).set("message", error.what());
}

void report_progress(const Message& request, std::string_view stage, double share) {
  post(Message("progress").set("ticket", request.integer("ticket")).set("stage", stage).set("share", share));
}

void serve(const Message& request, const std::function<Message()>& answer) {
  post(answer_or_failure(answer).set("ticket", request.integer("ticket")));
}

}  // namespace tl
