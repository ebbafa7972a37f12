// Barycentre sweeps in which a lane is placed once, where the sweep meets it (after Eiglsperger, Siebenhaller and
// Kaufmann). Crossings are counted on the way, and the best sweep wins.
#include "layout/ordering.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "layout/sequence.h"

namespace tl::layout {
namespace {

// Blocks and links that all sweeps together may visit. A small graph spends the rest on fresh starts.
constexpr std::size_t effort = 300'000;
constexpr std::size_t fewest_sweeps = 3;
constexpr std::size_t most_sweeps = 240;
constexpr std::size_t sweeps_per_start = 6;

// How many of the sorted positions are less than the given one.
std::uint32_t count_below(const std::vector<std::uint32_t>& sorted, std::uint32_t position) {
  return static_cast<std::uint32_t>(std::ranges::lower_bound(sorted, position) - sorted.begin());
}

// Where a position lies among the lanes that pass a gap, in half lanes: odd on a lane, even between two.
// `others` are the sorted positions of the layer's blocks that do not pass.
std::int64_t among_lanes(const std::vector<std::uint32_t>& others, std::uint32_t position) {
  const std::uint32_t before = count_below(others, position);
  const bool is_lane = before == others.size() || others[before] != position;
  return 2 * std::int64_t{position - before} + (is_lane ? 1 : 0);
}

class Sweeper {
 public:
  explicit Sweeper(const Layers& layers) : layers_(layers), row_(layers.blocks.size()) {
    ordering_.positions.resize(layers.blocks.size());
    ordering_.crosses_lane.resize(layers.links.size());
  }

  // Forgets the order so far. Start 0 is the order of the caller's boxes.
  void restart(std::uint32_t start) {
    for (std::uint32_t block = 0; block < layers_.blocks.size(); ++block) {
      ordering_.positions[block].fill(start == 0 ? block : scrambled(block + scrambled(start)) % 16);
    }
  }

  const Ordering& sweep(End entry) {
    entry_ = entry;
    exit_ = entry == top_end ? bottom_end : top_end;
    ordering_.crossings = 0;
    ordering_.neighbours.clear();
    const Buckets& entering = entry == top_end ? layers_.blocks_starting : layers_.blocks_ending;
    const Buckets& leaving = entry == top_end ? layers_.blocks_ending : layers_.blocks_starting;
    spans_.clear();
    for (std::uint32_t step = 0; step < layers_.count; ++step) {
      const std::uint32_t layer = entry == top_end ? step : layers_.count - 1 - step;
      enter(entering[layer]);
      count_crossings();
      spans_.clear();
      if (step + 1 < layers_.count) begin_spans(layers_.links_in_gap[entry == top_end ? layer : layer - 1]);
      leave(leaving[layer]);
    }
    return ordering_;
  }

 private:
  // A link of the gap being crossed, with the positions of its ends.
  struct Span {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint32_t block = 0;  // At `to`.
    std::uint32_t link = 0;
  };

  struct Newcomer {
    double barycentre = -1;  // Negative for a block with no link to the layer behind.
    std::uint32_t last_position = 0;
    std::uint32_t block = 0;

    auto operator<=>(const Newcomer&) const = default;
  };

  void begin_spans(std::span<const std::uint32_t> links) {
    for (const std::uint32_t index : links) {
      const Link& link = layers_.links[index];
      const auto [from, to] = entry_ == top_end ? std::pair(link.upper, link.lower) : std::pair(link.lower, link.upper);
      spans_.push_back({.from = row_.position_of(from), .block = to, .link = index});
    }
    std::ranges::sort(spans_, {}, &Span::block);
  }

  void leave(std::span<const std::uint32_t> blocks) {
    left_.clear();
    for (const std::uint32_t block : blocks)
      left_.push_back(ordering_.positions[block][exit_] = row_.position_of(block));
    std::ranges::sort(left_);
    for (const std::uint32_t block : blocks) row_.erase(block);
  }

  void enter(std::span<const std::uint32_t> blocks) {
    newcomers_.clear();
    for (const std::uint32_t block : blocks) {
      newcomers_.push_back({barycentre_of(block), ordering_.positions[block][entry_], block});
    }
    std::ranges::sort(newcomers_);
    std::uint32_t placed = 0;
    std::uint32_t next_free = 0;
    for (const Newcomer& newcomer : newcomers_) {
      if (newcomer.barycentre < 0) continue;
      const auto floor = static_cast<std::uint32_t>(newcomer.barycentre);
      const std::int64_t place = among_lanes(left_, floor);
      std::uint32_t position = static_cast<std::uint32_t>(place / 2) + placed++;
      // Right on a lane, either side is as good for now, so the last sweep's side stays.
      if (place % 2 == 1 && (newcomer.barycentre > floor || newcomer.last_position > position)) ++position;
      position = std::max(position, next_free);
      row_.insert(position, newcomer.block);
      next_free = position + 1;
    }
    next_free = 0;
    for (const Newcomer& newcomer : newcomers_) {
      if (newcomer.barycentre >= 0) break;
      const std::uint32_t position = std::clamp(newcomer.last_position, next_free, row_.size());
      row_.insert(position, newcomer.block);
      next_free = position + 1;
    }
    entered_.clear();
    for (const std::uint32_t block : blocks) {
      const std::uint32_t position = ordering_.positions[block][entry_] = row_.position_of(block);
      entered_.push_back(position);
      if (position > 0) ordering_.neighbours.push_back({row_.at(position - 1), block});
      if (position + 1 < row_.size()) ordering_.neighbours.push_back({block, row_.at(position + 1)});
    }
    std::ranges::sort(entered_);
  }

  double barycentre_of(std::uint32_t block) const {
    const auto spans = std::ranges::equal_range(spans_, block, {}, &Span::block);
    double sum = 0;
    for (const Span& span : spans) sum += span.from;
    return spans.empty() ? -1 : sum / static_cast<double>(spans.size());
  }

  void count_crossings() {
    for (Span& span : spans_) {
      span.to = row_.position_of(span.block);
      const std::int64_t lanes = std::abs(among_lanes(left_, span.from) - among_lanes(entered_, span.to)) / 2;
      ordering_.crosses_lane[span.link] = lanes > 0;
      ordering_.crossings += lanes;
    }
    if (spans_.size() < 2) return;
    // Two links cross where their ends are in opposite orders. A Fenwick tree counts those pairs.
    std::ranges::sort(spans_, {}, [](const Span& span) { return std::pair(span.from, span.to); });
    targets_.clear();
    for (const Span& span : spans_) targets_.push_back(span.to);
    std::ranges::sort(targets_);
    tree_.assign(spans_.size() + 1, 0);
    std::uint32_t seen = 0;
    for (const Span& span : spans_) {
      const std::uint32_t slot = count_below(targets_, span.to) + 1;
      ordering_.crossings += seen++;
      for (std::uint32_t i = slot; i > 0; i &= i - 1) ordering_.crossings -= tree_[i];
      for (std::uint32_t i = slot; i < tree_.size(); i += i & (0 - i)) ++tree_[i];
    }
  }

  const Layers& layers_;
  Sequence row_;  // The blocks of the layer that the sweep has reached.
  Ordering ordering_;
  End entry_ = top_end;
  End exit_ = bottom_end;
  std::vector<Span> spans_;
  std::vector<Newcomer> newcomers_;
  std::vector<std::uint32_t> left_;     // Sorted positions of the blocks that ended in the layer behind,
  std::vector<std::uint32_t> entered_;  // and of those that start in this one.
  std::vector<std::uint32_t> targets_;
  std::vector<std::uint32_t> tree_;
};

}  // namespace

Ordering order_layers(const Layers& layers) {
  const std::size_t size = layers.blocks.size() + layers.links.size() + 1;
  const std::size_t sweeps = std::clamp(effort / size, fewest_sweeps, most_sweeps);
  Sweeper sweeper(layers);
  Ordering best;
  for (std::uint32_t i = 0; i < sweeps && (i == 0 || best.crossings > 0); ++i) {
    if (i % sweeps_per_start == 0) sweeper.restart(i / sweeps_per_start);
    const Ordering& ordering = sweeper.sweep(i % 2 == 0 ? top_end : bottom_end);
    if (i == 0 || ordering.crossings < best.crossings) best = ordering;
  }
  return best;
}

}  // namespace tl::layout
