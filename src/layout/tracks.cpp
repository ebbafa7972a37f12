#include "layout/tracks.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <queue>
#include <utility>

#include "layout/ordering.h"
#include "layout/placement.h"

namespace tl::layout {
namespace {

constexpr std::int64_t tolerated_spread = 3;
constexpr std::size_t length_classes = 9;

template <class T>
using LeastFirst = std::priority_queue<T, std::vector<T>, std::greater<>>;

Layers without_lanes(const Layers& layers) {
  Layers boxes{.count = layers.count, .box_count = layers.box_count, .blocks = layers.blocks, .links = layers.links};
  boxes.blocks.resize(layers.box_count);
  std::erase_if(boxes.links,
                [&](const Link& link) { return !layers.is_box(link.upper) || !layers.is_box(link.lower); });
  boxes.index();
  return boxes;
}

// By block: the track of each lane, counted outwards. Long lanes lie further out than short ones, or in time they would
// hold all the near tracks.
std::vector<std::uint32_t> assign_tracks(const Layers& layers) {
  const auto by_start = layers.blocks_starting.all();
  const Buckets by_length(length_classes, by_start.size(), [&](std::uint32_t i) {
    const Block& block = layers.blocks[by_start[i]];
    return std::bit_width(block.last_layer - block.first_layer) / 4;
  });
  std::vector<std::uint32_t> tracks(layers.blocks.size());
  std::uint32_t track_count = 0;
  for (std::size_t length = 0; length < length_classes; ++length) {
    LeastFirst<std::uint32_t> free;
    LeastFirst<std::pair<std::uint32_t, std::uint32_t>> taken;  // The last layer of a lane, and its track.
    for (const std::uint32_t i : by_length[length]) {
      const std::uint32_t lane = by_start[i];
      if (layers.is_box(lane)) continue;
      // A layer stays empty between two lanes on a track, so that they do not read as one.
      for (; !taken.empty() && taken.top().first + 1 < layers.blocks[lane].first_layer; taken.pop()) {
        free.push(taken.top().second);
      }
      if (free.empty()) free.push(track_count++);
      tracks[lane] = free.top();
      free.pop();
      taken.emplace(layers.blocks[lane].last_layer, tracks[lane]);
    }
  }
  return tracks;
}

}  // namespace

bool has_drifted(const Layers& layers, const std::vector<std::int32_t>& axes) {
  if (layers.blocks.size() == layers.box_count) return false;
  const auto width_of = [&](std::uint32_t block) { return layers.blocks[block].left + layers.blocks[block].right; };
  std::int64_t width = 0;
  std::int64_t widest = 0;
  for (std::uint32_t layer = 0; layer < layers.count; ++layer) {
    for (const std::uint32_t block : layers.blocks_starting[layer]) width += width_of(block);
    widest = std::max(widest, width);
    for (const std::uint32_t block : layers.blocks_ending[layer]) width -= width_of(block);
  }
  const auto [least, most] = std::ranges::minmax(axes);
  return most - least > tolerated_spread * widest;
}

std::vector<std::int32_t> place_on_tracks(const Layers& layers) {
  const Layers boxes = without_lanes(layers);
  std::vector<std::int32_t> axes = place_blocks(boxes, order_layers(boxes));
  std::int32_t left = axes.front();
  std::int32_t right = axes.front();
  for (std::uint32_t box = 0; box < layers.box_count; ++box) {
    left = std::min(left, axes[box] - layers.blocks[box].left);
    right = std::max(right, axes[box] + layers.blocks[box].right);
  }
  const std::vector<std::uint32_t> tracks = assign_tracks(layers);
  for (std::size_t lane = layers.box_count; lane < layers.blocks.size(); ++lane) {
    const Block& block = layers.blocks[lane];
    const std::int32_t distance = block.left + static_cast<std::int32_t>(tracks[lane] / 2) * (block.left + block.right);
    axes.push_back(tracks[lane] % 2 == 0 ? right + distance : left - distance);
  }
  return axes;
}

}  // namespace tl::layout
