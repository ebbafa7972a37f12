#include "viewer/window.h"

#include <GLES3/gl3.h>
#include <SDL.h>
#include <imgui.h>
#include <imgui_impl_opengl3.h>
#include <imgui_impl_sdl2.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.h"

namespace tl {
namespace {

constexpr const char* owner_key = "owner";

// ImGui puts text on whole CSS pixels, which at a ratio such as 1.5 lie between the rows of the screen.
void snap_text_to_pixel_rows(const ImDrawData& data, float pixel_ratio) {
  const ImVec2 untextured = ImGui::GetFontTexUvWhitePixel();
  for (ImDrawList* list : data.CmdLists) {
    for (ImDrawVert& vertex : list->VtxBuffer) {
      if (vertex.uv != untextured) vertex.pos.y = std::floor(vertex.pos.y * pixel_ratio + 0.6F) / pixel_ratio;
    }
  }
}

}  // namespace

Window::Window() {
  SDL_SetHint(SDL_HINT_EMSCRIPTEN_KEYBOARD_ELEMENT, "#keyboard");
  SDL_Init(SDL_INIT_VIDEO);
  // The page sends pointer events instead, which also cover pens, pinches and drags beyond the canvas.
  for (const SDL_EventType type : {SDL_MOUSEMOTION, SDL_MOUSEBUTTONDOWN, SDL_MOUSEBUTTONUP, SDL_MOUSEWHEEL,
                                   SDL_FINGERDOWN, SDL_FINGERUP, SDL_FINGERMOTION, SDL_WINDOWEVENT}) {
    SDL_EventState(type, SDL_IGNORE);
  }
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
  // A title would replace that of the host page.
  window_ = SDL_CreateWindow(nullptr, 0, 0, 1, 1, SDL_WINDOW_OPENGL);
  if (window_) gl_context_ = SDL_GL_CreateContext(window_);
  if (!gl_context_) {
    SDL_Quit();
    fail_unsupported("The viewer needs WebGL 2, which this browser lacks or has turned off.");
  }
  SDL_SetWindowData(window_, owner_key, this);

  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigInputTrickleEventQueue = false;
  io.MouseDoubleClickTime = 0.4F;
  ImGui_ImplSDL2_InitForOpenGL(window_, gl_context_);
  ImGui_ImplSDL2_SetGamepadMode(ImGui_ImplSDL2_GamepadMode_Manual);
  ImGui_ImplOpenGL3_Init();
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
  SDL_GL_DeleteContext(gl_context_);
  SDL_DestroyWindow(window_);
  SDL_Quit();
}

Window* Window::current() {
  SDL_Window* window = SDL_GL_GetCurrentWindow();
  return window ? static_cast<Window*>(SDL_GetWindowData(window, owner_key)) : nullptr;
}

void Window::forget_graphics() {
  // The back end makes its shader and textures again in the next frame.
  ImGui_ImplOpenGL3_DestroyDeviceObjects();
  ++graphics_number_;
}

bool Window::can_scroll(float direction) {
  for (const ImGuiWindow* window = GImGui->HoveredWindow; window; window = window->ParentWindow) {
    if ((window->Flags & ImGuiWindowFlags_NoScrollWithMouse) != 0) continue;
    if (direction < 0 ? window->Scroll.y > 0 : window->Scroll.y < window->ScrollMax.y) return true;
  }
  return false;
}

void Window::resize(int width, int height, float pixel_ratio) {
  pixel_ratio_ = pixel_ratio;
  SDL_SetWindowSize(window_, std::max(width, 1), std::max(height, 1));
}

void Window::read_events() {
  for (SDL_Event event; SDL_PollEvent(&event);) {
    if (event.type == SDL_TEXTINPUT) keys_.emplace_back(event.text.text);
    if (event.type != SDL_KEYDOWN) continue;
    const std::string_view name = SDL_GetKeyName(event.key.keysym.sym);
    if (name.size() > 1) keys_.push_back(concat((event.key.keysym.mod & KMOD_SHIFT) != 0 ? "Shift+" : "", name));
  }
}

// One press or release a frame. Where items overlap, ImGui takes a press only on what was hovered in the frame before.
void Window::feed_pointer_events() {
  ImGuiIO& io = ImGui::GetIO();
  for (; !pointer_events_.empty(); pointer_events_.pop_front()) {
    const PointerEvent event = pointer_events_.front();
    io.AddMouseSourceEvent(event.is_touch ? ImGuiMouseSource_TouchScreen : ImGuiMouseSource_Mouse);
    io.AddMousePosEvent(event.position.x, event.position.y);
    if (event.is_second_click) io.MouseClickedLastCount[ImGuiMouseButton_Left] = 2;
    if (!event.button) continue;
    if (event.position != io.MousePos) return;
    io.AddMouseButtonEvent(*event.button, event.is_down);
    return pointer_events_.pop_front();
  }
}

std::vector<std::string> Window::take_keys() {
  if (!pointer_events_.empty() || ImGui::IsMouseReleased(ImGuiMouseButton_Left)) return {};
  return std::exchange(keys_, {});
}

bool Window::has_waiting_input() const { return !keys_.empty() || !pointer_events_.empty(); }

void Window::begin_frame(bool follows_a_frame) {
  read_events();
  feed_pointer_events();
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplSDL2_NewFrame();
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize /= pixel_ratio_;
  io.DisplayFramebufferScale = {pixel_ratio_, pixel_ratio_};
  // ImGui takes one click a frame, so on a slow machine it would never see a double click.
  if (follows_a_frame) io.DeltaTime = std::min(io.DeltaTime, 0.08F);
  for (ImFont* font : io.Fonts->Fonts) font->CurrentRasterizerDensity = pixel_ratio_;
  ImGui::NewFrame();
  ImGui::GetDrawListSharedData()->InitialFringeScale = 1 / pixel_ratio_;
}

void Window::end_frame() {
  ImGui::Render();
  ImDrawData& data = *ImGui::GetDrawData();
  if (pixel_ratio_ != std::floor(pixel_ratio_)) snap_text_to_pixel_rows(data, pixel_ratio_);
  const ImVec4 background = ImGui::GetStyleColorVec4(ImGuiCol_WindowBg);
  glClearColor(background.x, background.y, background.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(&data);
}

}  // namespace tl
