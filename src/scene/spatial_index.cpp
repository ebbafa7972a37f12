#include "scene/spatial_index.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace tl {
namespace {

constexpr std::size_t fan_out = 4;

std::int32_t extent_of(const Bounds& bounds) { return std::max(bounds.width(), bounds.height()); }

// The bits of a number, with a zero put before each.
std::uint64_t spread(std::uint64_t bits) {
  bits = (bits | bits << 16U) & 0x0000FFFF0000FFFFU;
  bits = (bits | bits << 8U) & 0x00FF00FF00FF00FFU;
  bits = (bits | bits << 4U) & 0x0F0F0F0F0F0F0F0FU;
  bits = (bits | bits << 2U) & 0x3333333333333333U;
  return (bits | bits << 1U) & 0x5555555555555555U;
}

// Sorts by class of size, then along a Z curve. One long edge among short ones would make all their branches large.
std::uint64_t sort_key(const Bounds& bounds) {
  const auto size_class =
      static_cast<std::uint64_t>(std::bit_width(static_cast<std::uint32_t>(extent_of(bounds)) >> 8U));
  const auto coarse = [](std::int32_t coordinate) { return static_cast<std::uint32_t>(std::max(coordinate, 0)) >> 6U; };
  const Point center = bounds.center();
  return (size_class + 1) / 2 << 56U | spread(coarse(center.y)) << 1U | spread(coarse(center.x));
}

}  // namespace

SpatialIndex SpatialIndex::of(std::span<const Bounds> items) {
  std::vector<std::pair<std::uint64_t, std::uint32_t>> order;
  for (std::uint32_t item = 0; item < items.size(); ++item) {
    if (items[item] != Bounds{}) order.emplace_back(sort_key(items[item]), item);
  }
  std::ranges::sort(order);
  std::vector<Entry> entries;
  entries.reserve(order.size() * fan_out / (fan_out - 1) + 32);
  for (const auto& [key, item] : order) entries.push_back({items[item], item});
  for (std::size_t level = 0; entries.size() - level > 1;) {
    const std::size_t level_end = entries.size();
    for (std::size_t first = level; first < level_end; first += fan_out) {
      const std::size_t count = std::min(fan_out, level_end - first);
      Entry branch{entries[first].bounds, entries[first].item, static_cast<std::uint32_t>(first),
                   static_cast<std::uint32_t>(count)};
      for (std::size_t i = 1; i < count; ++i) branch.bounds = branch.bounds.joined(entries[first + i].bounds);
      entries.push_back(branch);
    }
    level = level_end;
  }
  return {std::move(entries)};
}

void SpatialIndex::find(const Bounds& area, std::int32_t grain, std::vector<Entry>& found) const {
  found.clear();
  if (entries.empty() || !entries.back().bounds.touches(area)) return;
  std::vector<const Entry*> pending{&entries.back()};
  while (!pending.empty()) {
    const Entry& entry = *pending.back();
    pending.pop_back();
    if (entry.child_count == 0 || extent_of(entry.bounds) <= grain) {
      found.push_back(entry);
      continue;
    }
    for (const Entry& child : std::span(entries).subspan(entry.first_child, entry.child_count)) {
      if (child.bounds.touches(area)) pending.push_back(&child);
    }
  }
}

}  // namespace tl
