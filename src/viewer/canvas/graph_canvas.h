// The graph on the screen: our own shaders for boxes and edges, inside an ImGui window's draw list.
#pragma once

#include <imgui.h>

#include <memory>
#include <optional>
#include <span>

#include "scene/navigation.h"
#include "scene/palette.h"
#include "scene/scene.h"
#include "viewer/canvas/camera.h"

namespace tl {

// Positions and distances are in ImGui's screen coordinates, which are CSS pixels.
struct CanvasFrame {
  ImVec2 position;
  ImVec2 size;
  const Palette* palette = nullptr;
  ImFont* regular_font = nullptr;  // IBM Plex Sans, whose widths the boxes were made for.
  ImFont* strong_font = nullptr;   // Its SemiBold.
  BoxId selected_box;
  EdgeId selected_edge;
  // Empty, or one for each box of the scene, in place of its category's. A box whose colour has no alpha turns grey.
  std::span<const Color> box_colors;
  bool shows_minimap = true;  // At the bottom right, while some of the graph is out of sight.
  float minimap_lift = 0;     // Above its usual place, to clear other controls.
  bool animates = true;       // False for people who prefer reduced motion.
};

struct CanvasEvents {
  Pick hovered;
  // Each holds an empty Pick for the background.
  std::optional<Pick> clicked;
  std::optional<Pick> double_clicked;
  std::optional<Pick> context_clicked;
  bool needs_frame = false;  // The view is still moving.
};

// Make it once the GL context is current, and end it before the context.
class GraphCanvas {
 public:
  GraphCanvas();
  ~GraphCanvas();

  // Shows another graph: whole if it stays legible, otherwise from its first input.
  void show(std::shared_ptr<const Scene> scene);
  // Shows the same model laid out anew, and keeps the box of `anchor` where it is on the screen.
  // With no anchor, it keeps the box that is nearest to the middle.
  void replace(std::shared_ptr<const Scene> scene, NodeId anchor = {});

  // Call it inside a window, once a frame. It is one ImGui item, over which later items may lie, and it reads hovering,
  // clicks and drags from ImGui. It does not read the wheel or keys: hand those to the functions below.
  CanvasEvents draw(const CanvasFrame& frame);

  // These two take effect at once, for wheels, trackpads and pinches. A positive distance moves the graph right or
  // down.
  void pan(ImVec2 distance);
  void zoom_at(ImVec2 position, float factor);
  // These glide, from the next frame on.
  void zoom_to(float zoom);
  void fit();
  // Moves no more than it must to show the box legibly. With `centered`, puts it in the middle.
  void reveal(BoxId box, bool centered = false);

  // From the next frame on, in place of any other wish.
  void look_at(const canvas::View& view, bool glides);

  // Where the view is heading. A zoom of 1 is 100%.
  canvas::View goal() const;
  float zoom() const { return static_cast<float>(goal().zoom); }
  bool is_gliding() const;
  // Counts the user's pans, zooms and fits.
  std::uint32_t moves() const;
  // Whether the last of those was a fit.
  bool is_fitted() const;
  // The middle of the box's title, as last drawn.
  ImVec2 position_of(BoxId box) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tl
