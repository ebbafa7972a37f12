#include "layout/layout.h"

#include <set>

#include "layout/layers.h"
#include "layout/ordering.h"
#include "layout/placement.h"
#include "layout/sequence.h"
#include "support/testing.h"

namespace tl::layout {
namespace {

class Dice {
 public:
  explicit Dice(std::uint32_t seed) : state_(scrambled(seed)) {}
  std::uint32_t below(std::uint32_t bound) { return scrambled(++state_) % bound; }
  std::int32_t between(std::int32_t low, std::int32_t high) {
    return low + static_cast<std::int32_t>(below(high - low));
  }

 private:
  std::uint32_t state_;
};

// Each box has one net, of its own number.
Problem problem_of(std::uint32_t count, std::vector<Connection> connections) {
  Problem problem{.connections = std::move(connections)};
  for (std::uint32_t box = 0; box < count; ++box) {
    problem.boxes.push_back({64 + 10 * static_cast<std::int32_t>(box % 5), 28});
    problem.nets.push_back({box, {50, 14}});
  }
  return problem;
}

Problem random_problem(std::uint32_t seed, bool has_cycles) {
  Dice dice(seed);
  Problem problem{.labels_on_left = seed % 2 == 0};
  const std::uint32_t count = 2 + dice.below(28);
  for (std::uint32_t box = 0; box < count; ++box)
    problem.boxes.push_back({dice.between(28, 160), dice.between(28, 120)});
  for (std::uint32_t net = 0; net < count; ++net) {
    const std::uint32_t source = dice.below(count - 1);
    problem.nets.push_back({source, {dice.between(0, 90), 14}});
    std::set<std::uint32_t> targets{source + 1 + dice.below(count - source - 1)};
    while (dice.below(2) == 0)
      targets.insert(has_cycles ? dice.below(count) : source + 1 + dice.below(count - source - 1));
    targets.erase(source);
    for (const std::uint32_t target : targets) problem.connections.push_back({net, target});
  }
  return problem;
}

bool overlap(const Bounds& a, const Bounds& b) { return a.touches(b.grown(-1)); }

// The boxes that a net reaches, found by walking its curves from its source.
std::set<std::uint32_t> reached_by(const Problem& problem, const Drawing& drawing, std::uint32_t net) {
  std::vector<Bounds> walked{drawing.boxes[problem.nets[net].source]};
  std::vector<Curve> waiting;
  std::ranges::copy_if(drawing.curves, std::back_inserter(waiting),
                       [&](const Curve& curve) { return curve.net == net; });
  std::set<std::uint32_t> reached;
  for (std::size_t i = 0; i < walked.size(); ++i) {
    std::erase_if(waiting, [&](const Curve& curve) {
      if (!walked[i].touches(Bounds::between(curve.from, curve.from))) return false;
      const Bounds tip = Bounds::between(curve.to, curve.to);
      walked.push_back(curve.from.x == curve.to.x ? Bounds::between(curve.from, curve.to) : tip);
      for (std::uint32_t box = 0; box < drawing.boxes.size(); ++box) {
        if (curve.has_arrow && drawing.boxes[box].touches(tip)) reached.insert(box);
      }
      return true;
    });
  }
  CHECK(waiting.empty());
  return reached;
}

void check_drawing(const Problem& problem) {
  const Drawing drawing = lay_out(problem);
  std::vector<Bounds> solids = drawing.boxes;
  for (const auto& label : drawing.labels) {
    if (label) solids.push_back(*label);
  }
  int overlaps = 0;
  int edges_through = 0;
  for (std::size_t i = 0; i < solids.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) overlaps += overlap(solids[i], solids[j]);
    for (const Curve& curve : drawing.curves)
      edges_through += overlap(Bounds::between(curve.from, curve.to), solids[i]);
  }
  CHECK(overlaps == 0);
  CHECK(edges_through == 0);
  std::vector<std::set<std::uint32_t>> targets(problem.nets.size());
  for (const Connection& connection : problem.connections) targets[connection.net].insert(connection.target);
  for (std::uint32_t net = 0; net < targets.size(); ++net) CHECK(reached_by(problem, drawing, net) == targets[net]);
}

// Compares every pair of lines in every gap, by the coordinates that the blocks were given.
std::uint64_t crossings_by_pairs(const Layers& layers, const std::vector<std::int32_t>& axes) {
  std::uint64_t crossings = 0;
  for (std::uint32_t gap = 0; gap + 1 < layers.count; ++gap) {
    std::vector<std::pair<std::int64_t, std::int64_t>> lines;
    for (const Link& link : layers.links) {
      if (link.gap == gap) lines.emplace_back(axes[link.upper], axes[link.lower]);
    }
    for (std::size_t block = 0; block < axes.size(); ++block) {
      const Block& lane = layers.blocks[block];
      if (lane.first_layer <= gap && gap < lane.last_layer) lines.emplace_back(axes[block], axes[block]);
    }
    for (const auto& a : lines) {
      for (const auto& b : lines) crossings += a.first < b.first && a.second > b.second;
    }
  }
  return crossings;
}

TEST_CASE("a sequence keeps the order that a vector would") {
  Dice dice(1);
  Sequence sequence(100);
  std::vector<std::uint32_t> expected;
  for (int step = 0; step < 2000; ++step) {
    const std::uint32_t item = dice.below(100);
    if (const auto found = std::ranges::find(expected, item); found != expected.end()) {
      REQUIRE(sequence.position_of(item) == found - expected.begin());
      REQUIRE(sequence.at(sequence.position_of(item)) == item);
      sequence.erase(item);
      expected.erase(found);
    } else {
      const std::uint32_t position = dice.below(sequence.size() + 1);
      sequence.insert(position, item);
      expected.insert(expected.begin() + position, item);
    }
    REQUIRE(sequence.size() == expected.size());
  }
}

TEST_CASE("nothing overlaps, no edge runs through a box, and every edge arrives") {
  for (std::uint32_t seed = 0; seed < 24; ++seed) {
    CAPTURE(seed);
    check_drawing(random_problem(seed, seed % 3 == 0));
  }
}

TEST_CASE("the crossings that a sweep counts are those of the drawing") {
  for (std::uint32_t seed = 100; seed < 110; ++seed) {
    CAPTURE(seed);
    const Layers layers = make_layers(random_problem(seed, false));
    const Ordering ordering = order_layers(layers);
    CHECK(ordering.crossings == crossings_by_pairs(layers, place_blocks(layers, ordering)));
  }
}

TEST_CASE("a tree is drawn without crossings, whatever the order of its boxes") {
  std::vector<Connection> connections;
  const auto shuffled = [](std::uint32_t box) { return box * 11 % 31; };
  for (std::uint32_t box = 1; box < 31; ++box) connections.push_back({shuffled(box), shuffled((box - 1) / 2)});
  CHECK(order_layers(make_layers(problem_of(31, connections))).crossings == 0);
}

TEST_CASE("the backbone of a residual network is one straight line") {
  std::vector<Connection> connections;
  for (std::uint32_t box = 0; box < 40; ++box) {
    connections.push_back({box, box + 1});
    if (box % 4 == 0) connections.push_back({box, box + 3});
  }
  const Drawing drawing = lay_out(problem_of(41, connections));
  for (const Bounds& box : drawing.boxes) CHECK(box.center().x == drawing.boxes[0].center().x);
}

TEST_CASE("a tensor that feeds every block has one straight trunk, and crosses nothing") {
  std::vector<Connection> connections;
  for (std::uint32_t box = 1; box < 60; ++box) {
    connections.push_back({box, box + 1});
    if (box % 5 == 0) connections.push_back({0, box});
  }
  const Problem problem = problem_of(61, connections);
  CHECK(order_layers(make_layers(problem)).crossings == 0);
  std::set<std::int32_t> departures;
  for (const Curve& curve : lay_out(problem).curves) {
    if (curve.net == 0) departures.insert(curve.from.x);
  }
  CHECK(departures.size() == 2);  // Its port, and the trunk.
}

TEST_CASE("a late input stands just above its consumer, and a short branch just below its fork") {
  const Drawing drawing = lay_out(problem_of(7, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {5, 4}, {0, 6}, {6, 4}}));
  CHECK(drawing.boxes[5].top == drawing.boxes[3].top);
  CHECK(drawing.boxes[6].top == drawing.boxes[1].top);
}

TEST_CASE("edges nested thousands deep take one lane each, not a dummy in every layer") {
  constexpr std::uint32_t count = 6000;
  std::vector<Connection> connections;
  for (std::uint32_t box = 0; box + 1 < count; ++box) {
    connections.push_back({box, box + 1});
    if (box + 2 < count - box) connections.push_back({box, count - 1 - box});
  }
  const Drawing drawing = lay_out(problem_of(count, connections));
  CHECK(drawing.curves.size() < 4 * count);
  CHECK(drawing.boxes.back().top > drawing.boxes[count - 2].bottom);
}

TEST_CASE("shortcuts that overlap like roof tiles do not push the graph sideways") {
  Dice dice(7);
  std::vector<Connection> connections;
  for (std::uint32_t box = 0; box < 240; ++box) {
    connections.push_back({box, box + 1});
    if (box % 2 == 0 && box < 220) connections.push_back({box, box + 8 + dice.below(12)});
  }
  const Problem problem = problem_of(241, connections);
  check_drawing(problem);
  const Drawing drawing = lay_out(problem);
  for (const Bounds& box : drawing.boxes) CHECK(box.center().x == drawing.boxes[0].center().x);
}

TEST_CASE("boxes with no edges lie in a block under the graph") {
  Problem problem{.boxes = std::vector<Size>(42, {100, 40}), .nets = {{40}}, .connections = {{0, 41}}};
  const Drawing drawing = lay_out(problem);
  CHECK(drawing.boxes[40].left == drawing.boxes[41].left);
  CHECK(reached_by(problem, drawing, 0) == std::set<std::uint32_t>{41});
  Bounds block = drawing.boxes[0];
  for (std::size_t box = 1; box < 40; ++box) {
    CHECK_FALSE(overlap(drawing.boxes[box - 1], drawing.boxes[box]));
    block = block.joined(drawing.boxes[box]);
  }
  CHECK(block.top > drawing.boxes[41].bottom);
  CHECK(block.width() < 3 * block.height());
}

TEST_CASE("no boxes give no drawing") { CHECK(lay_out({}).boxes.empty()); }

}  // namespace
}  // namespace tl::layout
