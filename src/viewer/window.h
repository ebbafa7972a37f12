// The SDL window on the element's canvas, with its WebGL 2 context and Dear ImGui.
#pragma once

#include <imgui.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

struct SDL_Window;

namespace tl {

struct PointerEvent {
  ImVec2 position;
  std::optional<ImGuiMouseButton> button;  // None for a move.
  bool is_down = false;
  bool is_touch = false;
  bool is_second_click = false;  // Follows a press that the system counts as a double click, however slow our frames.
};

class Window {
 public:
  // Throws `unsupported` in a browser without WebGL 2.
  Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  // The one of this module's instance, or null.
  static Window* current();

  // The WebGL context is lost, and with it all that was made in it. No frame may be drawn until it is restored.
  void forget_graphics();
  // Whoever made GL objects under another number must make them again.
  std::uint32_t graphics_number() const { return graphics_number_; }

  // Whether a list under the pointer can go further down, or up if `direction` is negative.
  static bool can_scroll(float direction);

  // The size is in device pixels; ImGui works in CSS pixels.
  void resize(int width, int height, float pixel_ratio);

  void add(const PointerEvent& event) { pointer_events_.push_back(event); }

  // `follows_a_frame` is false after a rest.
  void begin_frame(bool follows_a_frame);
  void end_frame();

  // Typed characters, and SDL's names of the other keys: "?", "Escape", "Shift+Up". They wait for earlier clicks.
  std::vector<std::string> take_keys();
  bool has_waiting_input() const;

 private:
  void read_events();
  void feed_pointer_events();

  SDL_Window* window_ = nullptr;
  void* gl_context_ = nullptr;
  std::uint32_t graphics_number_ = 0;
  float pixel_ratio_ = 1;
  std::vector<std::string> keys_;
  std::deque<PointerEvent> pointer_events_;
};

}  // namespace tl
