// The module of the main thread. Each element has an instance of its own.
#include <emscripten.h>

#include <optional>

#include "bindings/door.h"
#include "core/error.h"
#include "viewer/viewer.h"

// clang-format off
EM_JS(float, host_paint_glyph, (const char* text, size_t length, float em, int height, void* coverage, size_t size), {
  const bytes = (address, count) => HEAPU8.subarray(address >>> 0, (address >>> 0) + count);
  return Module.host.paintGlyph(new TextDecoder().decode(bytes(text, length)), em, height, bytes(coverage, size));
});
// clang-format on

namespace tl {
namespace {

std::optional<Viewer>& viewer() {
  static std::optional<Viewer> instance;
  return instance;
}

float paint_glyph(const ui::GlyphRequest& request, std::span<std::uint8_t> coverage) {
  return host_paint_glyph(request.text.data(), request.text.size(), request.em, request.height, coverage.data(),
                          coverage.size());
}

}  // namespace

void receive(Message& message) {
  if (message.type() == "stop") return viewer().reset();
  if (viewer()) return viewer()->receive(message);
  if (message.type() != "start") return;
  try {
    viewer().emplace(message.buffers, paint_glyph, post);
  } catch (const Error& error) {
    post(Message("broken").set("message", error.what()));
  }
}

extern "C" EMSCRIPTEN_KEEPALIVE bool draw_frame() { return viewer() && viewer()->draw_frame(); }

extern "C" EMSCRIPTEN_KEEPALIVE bool is_waiting() { return viewer() && viewer()->is_waiting(); }

}  // namespace tl
