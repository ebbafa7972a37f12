#include "layout/shelves.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace tl::layout {
namespace {

constexpr std::int32_t spacing = 16;
constexpr std::int32_t gap_above = 56;

// In rows as wide as the graph, or as makes their block twice as wide as it is high.
void shelve(const Problem& problem, std::span<const std::uint32_t> lone, const Bounds& graph, Drawing& drawing) {
  double area = 0;
  for (const std::uint32_t box : lone) {
    area += static_cast<double>(problem.boxes[box].width + spacing) * (problem.boxes[box].height + spacing);
  }
  const std::int32_t width = std::max(graph.width(), static_cast<std::int32_t>(std::sqrt(2 * area)));
  const std::int32_t left = graph.center().x - width / 2;
  Point next{left, graph.bottom + gap_above};
  std::int32_t bottom = next.y;
  for (const std::uint32_t box : lone) {
    const Size size = problem.boxes[box];
    if (next.x > left && next.x + size.width > left + width) next = {left, bottom + spacing};
    drawing.boxes[box] = {next.x, next.y, next.x + size.width, next.y + size.height};
    next.x += size.width + spacing;
    bottom = std::max(bottom, next.y + size.height);
  }
}

}  // namespace

Drawing with_lone_boxes_shelved(const Problem& problem, Drawing (*draw)(const Problem&)) {
  std::vector<bool> has_edge(problem.boxes.size());
  for (const Net& net : problem.nets) has_edge[net.source] = true;
  for (const Connection& connection : problem.connections) has_edge[connection.target] = true;
  if (!std::ranges::contains(has_edge, false)) return draw(problem);

  Problem joined = problem;
  joined.boxes.clear();
  std::vector<std::uint32_t> lone;
  std::vector<std::uint32_t> renumbered(problem.boxes.size());
  for (std::uint32_t box = 0; box < problem.boxes.size(); ++box) {
    renumbered[box] = static_cast<std::uint32_t>(joined.boxes.size());
    if (has_edge[box]) {
      joined.boxes.push_back(problem.boxes[box]);
    } else {
      lone.push_back(box);
    }
  }
  for (Net& net : joined.nets) net.source = renumbered[net.source];
  for (Connection& connection : joined.connections) connection.target = renumbered[connection.target];

  Drawing drawing = draw(joined);
  const std::vector<Bounds> placed = std::exchange(drawing.boxes, std::vector<Bounds>(problem.boxes.size()));
  Bounds graph = placed.empty() ? Bounds{} : placed.front();
  for (std::uint32_t box = 0; box < problem.boxes.size(); ++box) {
    if (has_edge[box]) graph = graph.joined(drawing.boxes[box] = placed[renumbered[box]]);
  }
  shelve(problem, lone, graph, drawing);
  return drawing;
}

}  // namespace tl::layout
