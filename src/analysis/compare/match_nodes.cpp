#include "analysis/compare/match_nodes.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <queue>
#include <tuple>
#include <utility>

#include "analysis/compare/node_traits.h"

namespace tl::compare {
namespace {

// Nodes are known here by their position in Flow::order.
using Position = std::uint32_t;
using Positions = std::vector<Position>;
using Pair = std::array<Position, 2>;
using Key = Hash (*)(const NodeTraits&);  // 0 leaves the node out.

constexpr Position unmatched = 0xFFFFFFFF;
// A search for similar nodes looks at this many on each side, and past at most so many others.
constexpr std::size_t most_nearby = 12;
constexpr std::size_t most_skipped = 4;
constexpr double cost_of_skipping = 0.75;

struct Nearby {
  Position node = 0;
  std::uint8_t skipped_count = 0;
  std::array<Position, most_skipped> skipped{};
};

struct Candidate {
  double likeness = 0;
  std::array<Nearby, 2> ends;
  Pair origin{};
  bool is_crowded = false;  // There were more nodes near the origin than one search looks at.

  // Of equals, the earlier nodes go first.
  bool operator<(const Candidate& other) const {
    return std::tuple(likeness, other.ends[1].node, other.ends[0].node) <
           std::tuple(other.likeness, ends[1].node, ends[0].node);
  }
};

class Matcher {
 public:
  Matcher(const Side& a, const Side& b) : traits_{traits_of(a), traits_of(b)} {
    for (std::size_t side = 0; side < 2; ++side) {
      partners_[side].assign(traits_[side].size(), unmatched);
      passed_[side].resize(traits_[side].size());
      all_[side].resize(traits_[side].size() - 1);
      std::iota(all_[side].begin(), all_[side].end(), 0);
    }
    join({static_cast<Position>(all_[0].size()), static_cast<Position>(all_[1].size())});
  }

  // For each node of A, that of B.
  Positions match() {
    const Key content = [](const NodeTraits& node) { return node.content(); };
    join_by(all_, [](const NodeTraits& node) { return node.place; });
    join_by(all_, [](const NodeTraits& node) { return node.landmark; });
    spread(content);
    // What is left of equal neighbours cannot be told apart, so any order will do, if each choice is followed through.
    for (std::size_t next = 0; next < pairs_.size(); ++next) {
      for (std::size_t direction = 2; direction-- > 0;) {
        const auto neighbours = neighbours_of(pairs_[next], direction);
        join_by(neighbours, [](const NodeTraits& node) { return mixed(node.content(), node.name); });
        join_by(neighbours, content, true);
        spread(content);
      }
    }
    join_similar();
    join_by(all_, [](const NodeTraits& node) { return mixed(node.kind, node.name); });
    join_similar();
    return partners_[0];
  }

 private:
  bool is_free(std::size_t side, Position node) const { return partners_[side][node] == unmatched; }

  void join(Pair pair) {
    partners_[0][pair[0]] = pair[1];
    partners_[1][pair[1]] = pair[0];
    pairs_.push_back(pair);
  }

  std::array<Positions, 2> neighbours_of(Pair pair, std::size_t direction) const {
    return {traits_[0][pair[0]].neighbours[direction], traits_[1][pair[1]].neighbours[direction]};
  }

  // Joins the free nodes that alone on their side have a key; with `takes_ties`, all with that key, in order.
  void join_by(const std::array<Positions, 2>& nodes, Key key_of, bool takes_ties = false) {
    using Keyed = std::pair<Hash, Position>;
    std::array<std::vector<Keyed>, 2> keyed;
    for (std::size_t side = 0; side < 2; ++side) {
      for (const Position node : nodes[side]) {
        const Hash key = is_free(side, node) ? key_of(traits_[side][node]) : 0;
        if (key != 0) keyed[side].emplace_back(key, node);
      }
      std::ranges::sort(keyed[side]);
    }
    for (auto next = keyed[0].begin(); next != keyed[0].end();) {
      const auto in_a = std::ranges::equal_range(keyed[0], next->first, {}, &Keyed::first);
      const auto in_b = std::ranges::equal_range(keyed[1], next->first, {}, &Keyed::first);
      next = in_a.end();
      if (!takes_ties && (in_a.size() != 1 || in_b.size() != 1)) continue;
      for (auto a = in_a.begin(), b = in_b.begin(); a != in_a.end() && b != in_b.end(); ++a, ++b)
        join({a->second, b->second});
    }
  }

  // Forwards first: where repeated blocks are equal, values agree longest if they are counted from the input.
  void spread(Key key_of) {
    while (spread_[0] < pairs_.size()) {
      const std::size_t direction = spread_[1] < pairs_.size() ? 1 : 0;
      join_by(neighbours_of(pairs_[spread_[direction]++], direction), key_of);
    }
  }

  // Free nodes that are reached over free nodes, the nearest first.
  std::vector<Nearby> nearby(std::size_t side, Position origin, std::size_t direction) {
    std::vector<Nearby> found;
    const auto add_neighbours = [&](Position from, Nearby way) {
      const Positions& neighbours = traits_[side][from].neighbours[direction];
      std::uint32_t& passed = passed_[side][from][direction];
      while (passed < neighbours.size() && !is_free(side, neighbours[passed])) ++passed;
      const std::size_t end = std::min<std::size_t>(neighbours.size(), passed + 8 * most_nearby);
      for (std::size_t i = passed; i < end && found.size() < most_nearby; ++i) {
        way.node = neighbours[i];
        if (is_free(side, way.node) && !std::ranges::contains(found, way.node, &Nearby::node)) found.push_back(way);
      }
    };
    add_neighbours(origin, {});
    for (std::size_t next = 0; next < found.size(); ++next) {
      Nearby way = found[next];
      if (way.skipped_count == most_skipped) break;
      way.skipped[way.skipped_count++] = way.node;
      add_neighbours(way.node, way);
    }
    return found;
  }

  void propose_near(Pair origin) {
    for (std::size_t direction = 0; direction < 2; ++direction) {
      const std::vector<Nearby> in_a = nearby(0, origin[0], direction);
      const std::vector<Nearby> in_b = nearby(1, origin[1], direction);
      const bool is_crowded = traits_[0][origin[0]].neighbours[direction].size() > most_nearby ||
                              traits_[1][origin[1]].neighbours[direction].size() > most_nearby;
      for (const Nearby& a : in_a) {
        for (const Nearby& b : in_b) {
          const double likeness = likeness_of(traits_[0][a.node], traits_[1][b.node]) -
                                  cost_of_skipping * (a.skipped_count + b.skipped_count);
          if (likeness > 0) candidates_.push({likeness, {a, b}, origin, is_crowded});
        }
      }
    }
  }

  // A match that was made since, on the way from the origin, would be crossed.
  bool is_open(std::size_t side, const Nearby& way) const {
    const auto is_still_free = [&](Position node) { return is_free(side, node); };
    return is_still_free(way.node) &&
           std::ranges::all_of(std::span(way.skipped).first(way.skipped_count), is_still_free);
  }

  void join_similar() {
    while (proposed_ < pairs_.size() || !candidates_.empty()) {
      while (proposed_ < pairs_.size()) propose_near(pairs_[proposed_++]);
      if (candidates_.empty()) break;
      const Candidate best = candidates_.top();
      candidates_.pop();
      if (!is_open(0, best.ends[0]) || !is_open(1, best.ends[1])) continue;
      join({best.ends[0].node, best.ends[1].node});
      if (best.is_crowded) propose_near(best.origin);
    }
  }

  std::array<std::vector<NodeTraits>, 2> traits_;
  std::array<Positions, 2> all_;
  std::array<Positions, 2> partners_;
  std::vector<Pair> pairs_;
  // How many of `pairs_` have been spread from in each direction, and proposed near.
  std::array<std::size_t, 2> spread_{};
  std::size_t proposed_ = 0;
  // For each node and direction, how many of its first neighbours are known to be matched.
  std::array<std::vector<std::array<std::uint32_t, 2>>, 2> passed_;
  std::priority_queue<Candidate> candidates_;
};

}  // namespace

NodeMatches match_nodes(const Side& a, const Side& b) {
  const Positions partners = Matcher(a, b).match();
  NodeMatches matches{std::vector<NodeId>(a.model.nodes().size()), std::vector<NodeId>(b.model.nodes().size())};
  for (const NodeId in_a : a.flow.order()) {
    const Position partner = partners[a.flow.position_of(in_a)];
    if (partner == unmatched) continue;
    const NodeId in_b = b.flow.order()[partner];
    matches.in_b[in_a.index] = in_b;
    matches.in_a[in_b.index] = in_a;
  }
  return matches;
}

}  // namespace tl::compare
