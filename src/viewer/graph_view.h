// Which picture of the model is shown, and what is selected in it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/model.h"
#include "scene/navigation.h"
#include "viewer/canvas/graph_canvas.h"
#include "viewer/link.h"

namespace tl {

// A node, a value or nothing. A node that lies in a fold stands for the fold.
struct Selection {
  NodeId node;
  ValueId value;

  explicit operator bool() const { return node || value; }
  std::string_view id_in(const Model& model) const { return model[node ? model[node].id : model[value].id]; }
  bool operator==(const Selection&) const = default;
};

class GraphView {
 public:
  // `on_change` hears of each new scene and selection; its text is empty unless a layout failed.
  GraphView(const Model& model, Link& link, std::function<void(std::string_view failure)> on_change);

  // Starts afresh, for a newly opened model.
  void show(std::span<const std::byte> scene, SceneOptions options);
  // Takes a better picture for the same options.
  void refresh(std::span<const std::byte> scene);

  const Scene& scene() const { return *scene_; }
  // Counts the scenes shown.
  std::uint32_t scene_number() const { return scene_number_; }
  GraphCanvas& canvas() { return canvas_; }

  // These are ahead of the scene while it is being laid out.
  const SceneOptions& options() const { return options_; }
  bool is_laying_out() const { return link_.is_waiting(ticket_); }
  void change(SceneOptions options);
  void lay_out_again();

  void enter(GraphId graph);
  // To the node that holds this graph.
  void leave();
  // From the outermost graph to this one.
  const std::vector<GraphId>& trail() const { return trail_; }

  const Selection& selection() const { return selection_; }
  BoxId selected_box() const { return box_; }
  EdgeId selected_edge() const { return edge_; }
  bool is_fold_selected() const { return selection_.node && box_ && scene()[box_].is_fold(); }
  void select(const Pick& pick);
  // To wherever it is: into its graph, out of a fold, and into sight.
  void go_to(NodeId node);
  // Into sight, if this picture has its edge.
  void go_to(ValueId value);
  void step(Arrow arrow);

 private:
  void take_scene(std::span<const std::byte> bytes);
  void locate_selection();
  void reveal_selection();

  const Model& model_;
  Link& link_;
  std::function<void(std::string_view)> on_change_;
  GraphCanvas canvas_;
  std::shared_ptr<const Scene> scene_ = std::make_shared<Scene>();
  std::uint32_t scene_number_ = 0;
  SceneOptions options_;
  SceneOptions shown_options_;
  std::vector<GraphId> trail_;
  Link::Ticket ticket_ = 0;
  Selection selection_;
  BoxId box_;
  EdgeId edge_;
  bool reveals_next_ = false;
};

}  // namespace tl
