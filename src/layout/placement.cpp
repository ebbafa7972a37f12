// Brandes and Köpf's method: line blocks up into columns from each of the four corners, pack the columns, and take the
// middle of the four results. Columns are packed by longest paths over all of them, which needs none of the class
// shifts that the method's erratum corrects.
#include "layout/placement.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <utility>

namespace tl::layout {
namespace {

using Axes = std::vector<std::int32_t>;

// A link may be drawn upright if it is on the longest path through both its ends: so the backbone of a network is one
// straight line, and shortcuts bend round it.
std::vector<bool> backbone_links(const Layers& layers, const Ordering& ordering) {
  std::vector<std::uint32_t> most_above(layers.blocks.size());
  std::vector<std::uint32_t> most_below(layers.blocks.size());
  const auto joins_ends = [&](const Link& link) { return layers.blocks[link.upper].last_layer == link.gap; };
  for (const Link& link : layers.links) {
    if (!joins_ends(link)) continue;
    most_above[link.lower] = std::max(most_above[link.lower], layers.blocks[link.upper].boxes_above);
    most_below[link.upper] = std::max(most_below[link.upper], layers.blocks[link.lower].boxes_below);
  }
  std::vector<bool> is_backbone(layers.links.size());
  for (std::size_t i = 0; i < layers.links.size(); ++i) {
    const Link& link = layers.links[i];
    is_backbone[i] = joins_ends(link) && !ordering.crosses_lane[i] &&
                     layers.blocks[link.upper].boxes_above == most_above[link.lower] &&
                     layers.blocks[link.lower].boxes_below == most_below[link.upper];
  }
  return is_backbone;
}

class Placer {
 public:
  Placer(const Layers& layers, const Ordering& ordering)
      : layers_(layers), ordering_(ordering), is_backbone_(backbone_links(layers, ordering)) {}

  Axes from_corner(End end, bool from_right) const { return pack(columns(end, from_right), from_right); }

 private:
  // The first block of the column that each block is in.
  std::vector<std::uint32_t> columns(End end, bool from_right) const {
    using Placed = std::pair<std::int64_t, std::uint32_t>;  // A position counted from the corner, and its block.
    const auto placed = [&](std::uint32_t block, End at) {
      const std::int64_t position = ordering_.positions[block][at];
      return Placed(from_right ? -position : position, block);
    };
    const bool is_down = end == top_end;
    std::vector<std::uint32_t> column(layers_.blocks.size());
    std::iota(column.begin(), column.end(), 0);
    std::vector<Placed> row;
    std::vector<Placed> behind;
    for (std::uint32_t step = 1; step < layers_.count; ++step) {
      row.clear();
      for (const std::uint32_t block :
           is_down ? layers_.blocks_starting[step] : layers_.blocks_ending[layers_.count - 1 - step]) {
        row.push_back(placed(block, end));
      }
      std::ranges::sort(row);
      std::int64_t taken = std::numeric_limits<std::int64_t>::min();
      for (const auto& [position, block] : row) {
        behind.clear();
        for (const std::uint32_t index : is_down ? layers_.links_above[block] : layers_.links_below[block]) {
          const Link& link = layers_.links[index];
          if (is_backbone_[index])
            behind.push_back(is_down ? placed(link.upper, bottom_end) : placed(link.lower, top_end));
        }
        if (behind.empty()) continue;
        std::ranges::sort(behind);
        for (const Placed& median : {behind[(behind.size() - 1) / 2], behind[behind.size() / 2]}) {
          if (median.first <= taken) continue;
          column[block] = column[median.second];
          taken = median.first;
          break;
        }
      }
    }
    return column;
  }

  // Pushes every column towards the corner, then lets each close up to the ones beyond it.
  Axes pack(const std::vector<std::uint32_t>& column, bool from_right) const {
    const auto& pairs = ordering_.neighbours;
    const auto nearer = [&](std::uint32_t pair) { return column[from_right ? pairs[pair].right : pairs[pair].left]; };
    const auto farther = [&](std::uint32_t pair) { return column[from_right ? pairs[pair].left : pairs[pair].right]; };
    const auto distance = [&](std::uint32_t pair) {
      return layers_.blocks[pairs[pair].left].right + layers_.blocks[pairs[pair].right].left;
    };
    const Buckets beyond(column.size(), pairs.size(), nearer);
    std::vector<std::uint32_t> waiting(column.size());
    for (const std::uint32_t pair : beyond.all()) ++waiting[farther(pair)];
    std::vector<std::uint32_t> order;
    for (std::uint32_t block = 0; block < column.size(); ++block) {
      if (column[block] == block && waiting[block] == 0) order.push_back(block);
    }
    Axes offset(column.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
      for (const std::uint32_t pair : beyond[order[i]]) {
        offset[farther(pair)] = std::max(offset[farther(pair)], offset[order[i]] + distance(pair));
        if (--waiting[farther(pair)] == 0) order.push_back(farther(pair));
      }
    }
    for (auto first = order.rbegin(); first != order.rend(); ++first) {
      if (!beyond[*first].empty()) offset[*first] = std::numeric_limits<std::int32_t>::max();
      for (const std::uint32_t pair : beyond[*first]) {
        offset[*first] = std::min(offset[*first], offset[farther(pair)] - distance(pair));
      }
    }
    Axes axes(column.size());
    for (std::size_t block = 0; block < axes.size(); ++block)
      axes[block] = (from_right ? -1 : 1) * offset[column[block]];
    return axes;
  }

  const Layers& layers_;
  const Ordering& ordering_;
  std::vector<bool> is_backbone_;
};

}  // namespace

Axes place_blocks(const Layers& layers, const Ordering& ordering) {
  if (layers.blocks.empty()) return {};
  const Placer placer(layers, ordering);
  const std::array corners{placer.from_corner(top_end, false), placer.from_corner(bottom_end, false),
                           placer.from_corner(top_end, true), placer.from_corner(bottom_end, true)};
  // Those from the left start at 0 and those from the right end there. They are laid over the narrowest.
  std::int32_t narrowest = std::numeric_limits<std::int32_t>::max();
  for (const Axes& corner : corners) {
    const auto [least, most] = std::ranges::minmax(corner);
    narrowest = std::min(narrowest, most - least);
  }
  Axes axes(layers.blocks.size());
  for (std::size_t block = 0; block < axes.size(); ++block) {
    std::array four{corners[0][block], corners[1][block], corners[2][block] + narrowest, corners[3][block] + narrowest};
    std::ranges::sort(four);
    axes[block] = static_cast<std::int32_t>((std::int64_t{four[1]} + four[2]) >> 1);
  }
  return axes;
}

}  // namespace tl::layout
