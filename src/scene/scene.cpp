#include "scene/scene.h"

#include <algorithm>

#include "core/flat_bytes.h"

namespace tl {
namespace {

void each_part(auto& scene, auto action) {
  [&](auto&... parts) { (action(parts), ...); }(scene.direction, scene.bounds, scene.boxes, scene.rows, scene.edges,
                                                scene.strokes, scene.box_inputs, scene.edge_targets, scene.box_by_node,
                                                scene.text, scene.box_index.entries, scene.stroke_index.entries,
                                                scene.label_index.entries);
}

}  // namespace

EdgeId Scene::edge_of(ValueId value) const {
  const auto found = std::ranges::find(edges, value, &Edge::value);
  return found == edges.end() ? EdgeId{} : EdgeId{static_cast<std::uint32_t>(found - edges.begin())};
}

Bytes Scene::serialize() const {
  std::size_t size = 0;
  each_part(*this, [&](const auto& part) {
    size += sizeof part;
    if constexpr (requires { part.data(); }) size += std::span(part).size_bytes();
  });
  Bytes bytes;
  bytes.reserve(size);
  each_part(*this, [&](const auto& part) { flat::write(bytes, part); });
  return bytes;
}

Scene Scene::deserialize(std::span<const std::byte> bytes) {
  Scene scene;
  each_part(scene, [&](auto& part) { flat::read(bytes, part); });
  return scene;
}

}  // namespace tl
