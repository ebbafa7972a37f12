// A message crosses as parts: its fields in JSON, and then its buffers.
#include "bindings/door.h"

#include <emscripten.h>

#include <utility>

#include "core/literal_json.h"
#include "core/text.h"

// clang-format off
EM_JS(void, host_take_part, (const void* bytes, size_t size), { Module.host.takePart(bytes >>> 0, size >>> 0); });
EM_JS(void, host_take_message, (), { Module.host.takeMessage(); });
// clang-format on

namespace tl {
namespace {

std::vector<Bytes>& staged_parts() {
  static std::vector<Bytes> parts;
  return parts;
}

}  // namespace

void post(const Message& message) {
  const std::string fields = json_text(Literal::of_map(message.fields));
  host_take_part(fields.data(), fields.size());
  for (const Bytes& buffer : message.buffers) host_take_part(buffer.data(), buffer.size());
  host_take_message();
}

// Returns where the host writes the part.
extern "C" EMSCRIPTEN_KEEPALIVE std::byte* stage_part(std::size_t size) {
  return staged_parts().emplace_back(size).data();
}

extern "C" EMSCRIPTEN_KEEPALIVE void deliver() {
  Message message;
  message.buffers = std::exchange(staged_parts(), {});
  message.fields = parse_json(as_text(message.buffers.front())).fields;
  message.buffers.erase(message.buffers.begin());
  receive(message);
}

}  // namespace tl
