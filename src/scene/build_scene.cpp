#include <algorithm>
#include <utility>

#include "layout/buckets.h"
#include "layout/layout.h"
#include "scene/captions.h"
#include "scene/outline.h"
#include "scene/scene.h"
#include "scene/typography.h"

namespace tl {
namespace {

// A box with up to this many outputs is widened until the label of each fits.
constexpr std::uint32_t most_labelled_outputs = 4;
// A box is widened for the arrows that it receives, up to a point.
constexpr std::uint32_t room_per_input = 16;
constexpr std::uint32_t most_spaced_inputs = 12;

template <class T>
std::uint32_t next_index(const std::vector<T>& items) {
  return static_cast<std::uint32_t>(items.size());
}

// Joins the wires that carry one value into one edge.
void connect(Scene& scene, const Outline& outline, std::size_t value_count) {
  const std::vector<Outline::Wire>& wires = outline.wires;
  const std::size_t box_count = scene.boxes.size();
  std::vector<EdgeId> edge_by_value(value_count);
  const layout::Buckets leaving(box_count, wires.size(), [&](std::uint32_t i) { return wires[i].source.index; });
  for (const std::uint32_t index : leaving.all()) {
    const Outline::Wire& wire = wires[index];
    if (edge_by_value[wire.value.index]) continue;
    edge_by_value[wire.value.index] = {next_index(scene.edges)};
    Range<Edge>& outputs = scene.boxes[wire.source.index].outputs;
    if (outputs.count++ == 0) outputs.first = next_index(scene.edges);
    scene.edges.push_back({.value = wire.value, .source = wire.source});
  }

  std::vector<BoxId> input_owners;
  std::vector<BoxId> last_target(scene.edges.size());
  const layout::Buckets arriving(box_count, wires.size(), [&](std::uint32_t i) { return wires[i].target.index; });
  for (const std::uint32_t index : arriving.all()) {
    const Outline::Wire& wire = wires[index];
    const EdgeId edge = edge_by_value[wire.value.index];
    if (std::exchange(last_target[edge.index], wire.target) == wire.target) continue;
    Range<EdgeId>& inputs = scene.boxes[wire.target.index].inputs;
    if (inputs.count++ == 0) inputs.first = next_index(scene.box_inputs);
    scene.box_inputs.push_back(edge);
    input_owners.push_back(wire.target);
  }

  const layout::Buckets uses(scene.edges.size(), input_owners.size(),
                             [&](std::uint32_t i) { return scene.box_inputs[i].index; });
  for (const std::uint32_t input : uses.all()) {
    Range<BoxId>& targets = scene.edges[scene.box_inputs[input].index].targets;
    if (targets.count++ == 0) targets.first = next_index(scene.edge_targets);
    scene.edge_targets.push_back(input_owners[input]);
  }
}

layout::Problem problem_of(const Scene& scene) {
  const bool is_sideways = scene.direction == Direction::left_right;
  const auto upright = [&](layout::Size size) { return is_sideways ? layout::Size{size.height, size.width} : size; };
  layout::Problem problem{.labels_on_left = is_sideways};
  for (const Box& box : scene.boxes) {
    std::int32_t& width = problem.boxes.emplace_back(upright(size_of(scene, box))).width;
    width = std::max(width, static_cast<std::int32_t>(std::min(box.inputs.count, most_spaced_inputs) * room_per_input));
  }
  for (const Edge& edge : scene.edges) {
    for (const BoxId target : scene[edge.targets])
      problem.connections.push_back({next_index(problem.nets), target.index});
    const layout::Size label = upright(label_size(scene, edge));
    problem.nets.push_back({edge.source.index, label});
    const std::uint32_t outputs = scene[edge.source].outputs.count;
    if (outputs > 1 && outputs <= most_labelled_outputs) {
      std::int32_t& width = problem.boxes[edge.source.index].width;
      width = std::max(width, static_cast<std::int32_t>(outputs) * (label.width + label.width % 2));
    }
  }
  return problem;
}

// Turns the drawing to the scene's direction, and moves its corner to the origin.
void place(Scene& scene, const layout::Drawing& drawing) {
  Bounds whole = drawing.boxes.front();
  for (const Bounds& box : drawing.boxes) whole = whole.joined(box);
  for (const layout::Curve& curve : drawing.curves) whole = whole.joined(Bounds::between(curve.from, curve.to));
  for (const auto& label : drawing.labels) whole = whole.joined(label.value_or(whole));
  whole = whole.grown(measures::scene_margin);
  const auto point = [&](Point at) {
    const Point moved{at.x - whole.left, at.y - whole.top};
    return scene.direction == Direction::left_right ? Point{moved.y, moved.x} : moved;
  };
  const auto bounds = [&](const Bounds& at) {
    return Bounds::between(point({at.left, at.top}), point({at.right, at.bottom}));
  };
  scene.bounds = bounds(whole);
  for (std::size_t box = 0; box < scene.boxes.size(); ++box) scene.boxes[box].bounds = bounds(drawing.boxes[box]);
  for (std::size_t edge = 0; edge < scene.edges.size(); ++edge) {
    if (const auto& label = drawing.labels[edge]) {
      scene.edges[edge].label_bounds = bounds(*label);
    } else {
      scene.edges[edge].label = {};
    }
  }
  scene.strokes.reserve(drawing.curves.size());
  for (const layout::Curve& curve : drawing.curves) {
    Range<Stroke>& strokes = scene.edges[curve.net].strokes;
    if (strokes.count++ == 0) strokes.first = next_index(scene.strokes);
    scene.strokes.push_back({point(curve.from), point(curve.to), {curve.net}, curve.has_arrow});
  }
}

template <class Item, class BoundsOf>
SpatialIndex index_of(const std::vector<Item>& items, BoundsOf bounds_of) {
  std::vector<Bounds> bounds(items.size());
  std::ranges::transform(items, bounds.begin(), bounds_of);
  return SpatialIndex::of(bounds);
}

void mark_boundary_strokes(Scene& scene) {
  std::vector<SpatialIndex::Entry> targets;
  for (Stroke& stroke : scene.strokes) {
    const Edge& edge = scene[stroke.edge];
    stroke.crosses_devices = edge.crosses_devices;
    const std::string_view device = scene[scene[edge.source].tag];
    if (!edge.crosses_devices || !stroke.has_arrow || device.empty()) continue;
    scene.box_index.find(Bounds::between(stroke.to, stroke.to), 0, targets);
    stroke.crosses_devices = scene[scene.boxes[targets.front().item].tag] != device;
  }
}

Scene captioned_scene(const Model& model, const SceneOptions& options, const ConstantTexts& constants) {
  const ConstantChains chains(model, options.graph);
  const Outline outline = outline_of(model, options, chains);
  Scene scene{.direction = options.direction, .box_by_node = outline.box_by_node};
  scene.boxes.reserve(outline.units.size());
  for (const Outline::Unit& unit : outline.units) {
    scene.boxes.push_back({.kind = unit.kind, .node = unit.node, .value = unit.value, .group = unit.group});
  }
  connect(scene, outline, model.values().size());
  write_captions(scene, model, outline, chains, constants);
  return scene;
}

}  // namespace

Scene build_scene(const Model& model, const SceneOptions& options, const ConstantTexts& constants) {
  if (options.graph.index >= model.graphs().size()) return {};
  Scene scene = captioned_scene(model, options, constants);
  if (scene.boxes.empty()) return scene;
  place(scene, layout::lay_out(problem_of(scene)));
  scene.box_index = index_of(scene.boxes, &Box::bounds);
  scene.stroke_index =
      index_of(scene.strokes, [](const Stroke& stroke) { return Bounds::between(stroke.from, stroke.to); });
  scene.label_index = index_of(scene.edges, &Edge::label_bounds);
  mark_boundary_strokes(scene);
  return scene;
}

}  // namespace tl
