// What web/screen.ts asks of the window between frames.
#include <emscripten.h>

#include "viewer/window.h"

namespace tl {

extern "C" EMSCRIPTEN_KEEPALIVE void forget_graphics() {
  if (Window* window = Window::current()) window->forget_graphics();
}

extern "C" EMSCRIPTEN_KEEPALIVE bool can_scroll(float direction) {
  return Window::current() && Window::can_scroll(direction);
}

}  // namespace tl
