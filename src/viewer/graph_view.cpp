#include "viewer/graph_view.h"

#include <algorithm>
#include <utility>

#include "core/limits.h"

namespace tl {
namespace {

GraphId graph_of(const Model& model, NodeId node) {
  const auto graphs = model.graphs();
  const auto found =
      std::ranges::find_if(graphs, [&](const Graph& graph) { return std::ranges::contains(model[graph.nodes], node); });
  return found == graphs.end() ? GraphId{0} : GraphId{static_cast<std::uint32_t>(found - graphs.begin())};
}

NodeId holder_of(const Model& model, GraphId graph) {
  if (graph.index == 0) return {};
  const auto nodes = model.nodes();
  const auto found = std::ranges::find_if(
      nodes, [&](const Node& node) { return std::ranges::contains(model[node.subgraphs], graph); });
  return found == nodes.end() ? NodeId{} : NodeId{static_cast<std::uint32_t>(found - nodes.begin())};
}

std::vector<GraphId> trail_to(const Model& model, GraphId graph) {
  std::vector<GraphId> trail{graph};
  while (trail.back().index != 0 && trail.size() < limits::nesting) {
    const NodeId holder = holder_of(model, trail.back());
    const GraphId outer = holder ? graph_of(model, holder) : GraphId{0};
    // Graphs may call each other in a ring.
    trail.push_back(std::ranges::contains(trail, outer) ? GraphId{0} : outer);
  }
  std::ranges::reverse(trail);
  return trail;
}

}  // namespace

GraphView::GraphView(const Model& model, Link& link, std::function<void(std::string_view)> on_change)
    : model_(model), link_(link), on_change_(std::move(on_change)) {}

void GraphView::show(std::span<const std::byte> scene, SceneOptions options) {
  options_ = std::move(options);
  shown_options_.graph = {};
  selection_ = {};
  take_scene(scene);
}

void GraphView::refresh(std::span<const std::byte> scene) {
  if (!is_laying_out()) take_scene(scene);
}

void GraphView::take_scene(std::span<const std::byte> bytes) {
  scene_ = std::make_shared<const Scene>(Scene::deserialize(bytes));
  ++scene_number_;
  if (options_.graph != shown_options_.graph) trail_ = trail_to(model_, options_.graph);
  if (options_.graph != shown_options_.graph || options_.direction != shown_options_.direction ||
      options_.focus != shown_options_.focus) {
    canvas_.show(scene_);
    reveals_next_ = true;
  } else {
    canvas_.replace(scene_, selection_.node);
    const bool is_smaller = options_.folded_scopes != shown_options_.folded_scopes ||
                            options_.folded_groups != shown_options_.folded_groups;
    if (is_smaller && !selection_) canvas_.show(scene_);
  }
  shown_options_ = options_;
  locate_selection();
  if (std::exchange(reveals_next_, false)) reveal_selection();
}

void GraphView::change(SceneOptions options) {
  if (options == options_) return;
  options_ = std::move(options);
  lay_out_again();
}

void GraphView::lay_out_again() {
  Message request("lay-out");
  request.buffers.push_back(options_.serialize());
  link_.forget(ticket_);
  ticket_ = link_.ask(Worker::decoder, std::move(request), [this](Message& reply) {
    if (!reply.failed()) return take_scene(reply.buffers[0]);
    options_ = shown_options_;
    on_change_(reply.text("message"));
  });
}

void GraphView::enter(GraphId graph) {
  if (graph == options_.graph) return;
  select({});
  change({.graph = graph, .direction = options_.direction});
}

void GraphView::leave() {
  if (trail_.size() < 2) return;
  const GraphId outer = trail_[trail_.size() - 2];
  const NodeId holder = holder_of(model_, options_.graph);
  if (holder && graph_of(model_, holder) == outer) return go_to(holder);
  enter(outer);
}

void GraphView::locate_selection() {
  box_ = selection_.node ? scene().box_of(selection_.node) : BoxId{};
  edge_ = selection_.value ? scene().edge_of(selection_.value) : EdgeId{};
  if (selection_.value) {
    const auto& boxes = scene().boxes;
    const auto found = std::ranges::find(boxes, selection_.value, &Box::value);
    if (found != boxes.end()) box_ = {static_cast<std::uint32_t>(found - boxes.begin())};
  }
  on_change_({});
}

void GraphView::reveal_selection() {
  if (box_) return canvas_.reveal(box_, true);
  if (edge_) canvas_.reveal(scene()[edge_].source, true);
}

void GraphView::select(const Pick& pick) {
  selection_ = {};
  box_ = pick.box;
  edge_ = pick.box ? EdgeId{} : pick.edge;
  if (box_) {
    const Box& box = scene()[box_];
    selection_ = box.node ? Selection{.node = box.node} : Selection{.value = box.value};
  } else if (edge_) {
    selection_.value = scene()[edge_].value;
  }
  on_change_({});
}

void GraphView::go_to(NodeId node) {
  selection_ = {.node = node};
  SceneOptions options = options_;
  const GraphId graph = graph_of(model_, node);
  if (graph != options.graph) options = {.graph = graph, .direction = options.direction};
  if (!scene().box_of(node)) options.focus = Focus::everything;
  while (unfold_around(options, model_, node)) continue;
  change(std::move(options));
  locate_selection();
  reveals_next_ = is_laying_out();
  if (!reveals_next_) reveal_selection();
}

void GraphView::go_to(ValueId value) {
  selection_ = {.value = value};
  locate_selection();
  reveals_next_ = is_laying_out();
  if (!reveals_next_) reveal_selection();
}

void GraphView::step(Arrow arrow) {
  const BoxId next = !box_ && edge_ ? scene()[edge_].source : box_towards(scene(), box_, arrow);
  if (!next) return;
  select({.box = next});
  canvas_.reveal(next);
}

}  // namespace tl
