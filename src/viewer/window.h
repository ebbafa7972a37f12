// The SDL window on the element's canvas, with its WebGL 2 context and Dear ImGui.
#pragma once

#include <string>
#include <vector>

struct SDL_Window;

namespace tl {

class Window {
 public:
  // Throws `unsupported` in a browser without WebGL 2.
  Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  // The size is in device pixels; ImGui works in CSS pixels.
  void resize(int width, int height, float pixel_ratio);

  // `follows_a_frame` is false after a rest.
  void begin_frame(bool follows_a_frame);
  void end_frame();

  // Typed characters, and SDL's names of the other keys: "?", "Escape", "Shift+Up". They wait for earlier clicks.
  std::vector<std::string> take_keys();
  bool has_waiting_input() const;

 private:
  void read_events();

  SDL_Window* window_ = nullptr;
  void* gl_context_ = nullptr;
  float pixel_ratio_ = 1;
  std::vector<std::string> keys_;
};

}  // namespace tl
