// The module of the main thread. Each element has an instance of its own.
#include <emscripten.h>

#include <optional>

#include "bindings/door.h"
#include "core/error.h"
#include "viewer/viewer.h"

// clang-format off
EM_JS(float, host_paint_glyph, (unsigned character, float em, int side, void* coverage), {
  return Module.host.paintGlyph(character, em, side, coverage >>> 0);
});
// clang-format on

namespace tl {
namespace {

std::optional<Viewer>& viewer() {
  static std::optional<Viewer> instance;
  return instance;
}

float paint_glyph(const ui::GlyphRequest& request, std::span<std::uint8_t> coverage) {
  return host_paint_glyph(request.character, request.em, request.side, coverage.data());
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
