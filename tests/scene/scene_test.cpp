#include "scene/scene.h"

#include <pugixml.hpp>

#include "scene/navigation.h"
#include "scene/svg.h"
#include "sketch.h"
#include "support/testing.h"

namespace tl {
namespace {

using testing::Sketch;
using testing::titles_of;

// x -> A -> (B, C) -> D -> E
Model diamond() {
  Sketch sketch;
  sketch.add("a", "A", {"x"});
  sketch.add("b", "B", {"a"});
  sketch.add("c", "C", {"a"});
  sketch.add("d", "D", {"b", "c"});
  sketch.add("e", "E", {"d", "d"});
  return sketch.finish("x", "e");
}

TEST_CASE("a constant, and what only prepares one, is a row of its consumer") {
  Sketch sketch;
  const NodeId weights = sketch.add_constant("w");
  sketch.add_constant("scale");
  const NodeId convert = sketch.add("wide", "Convert", {"w"});
  sketch.add("scaled", "Multiply", {"wide", "scale"});
  const NodeId conv = sketch.add("y", "Conv", {"x", "scaled"}, Category::convolution);
  const Scene scene = build_scene(sketch.finish("x", "y"));
  CHECK(titles_of(scene) == "Conv, x, y");
  CHECK(scene.box_of(weights) == scene.box_of(conv));
  CHECK(scene.box_of(convert) == scene.box_of(conv));
  const auto rows = scene[scene[scene.box_of(conv)].rows];
  REQUIRE(rows.size() == 1);
  CHECK(scene[rows[0].detail] == "1×8×4×4");
  CHECK(rows[0].value == sketch.value("w"));

  const Bounds& bounds = scene[scene.box_of(conv)].bounds;
  CHECK(pick_at(scene, {bounds.center().x, bounds.top + 5}, 0) == Pick{scene.box_of(conv)});
  CHECK(pick_at(scene, {bounds.center().x, bounds.bottom - 12}, 0).constant == sketch.value("w"));
}

TEST_CASE("a box shows its fused activation, and the elements of a small constant") {
  Sketch sketch;
  sketch.add_constant("six");
  const NodeId fused = sketch.add("a", "Conv", {"x", "six"});
  const NodeId plain = sketch.add("b", "Conv", {"a"});
  sketch.model[fused].attributes = sketch.model.add_attributes({{"activation_type", Literal::of_symbol("RELU6", 3)}});
  sketch.model[plain].attributes =
      sketch.model.add_attributes({{"activation_type", Literal::of_symbol("NO_ACTIVATION")}});
  const Scene scene = build_scene(sketch.finish("x", "b"), {}, {{sketch.value("six"), "6"}});
  const auto rows = scene[scene[scene.box_of(fused)].rows];
  REQUIRE(rows.size() == 2);
  CHECK(scene[rows[0].detail] == "= 6");
  CHECK(scene[rows[1].detail] == "RELU6");
  CHECK(scene[scene.box_of(plain)].rows.empty());
}

TEST_CASE("a graph of constants alone keeps its operators, and an unused constant has a box") {
  Sketch sketch;
  sketch.add_constant("k");
  sketch.add_constant("spare");
  sketch.add("n", "Negate", {"k"});
  sketch.add("y", "Add", {"n", "k"});
  CHECK(titles_of(build_scene(sketch.finish("", "y"))) == "Add, Negate, spare, y");
}

TEST_CASE("cycles and values that nothing makes are drawn, and an error marks its box") {
  Sketch sketch;
  const NodeId a = sketch.add("a", "A", {"x", "b", "a"});
  const NodeId b = sketch.add("b", "B", {"a", "lost"});
  sketch.model.report(Severity::error, b, "wrong");
  const Scene scene = build_scene(sketch.finish("x", "b"));
  CHECK(titles_of(scene) == "A, B, b, lost, x");
  CHECK(std::ranges::count(scene.strokes, true, &Stroke::has_arrow) == 5);
  CHECK(!scene[scene.box_of(a)].has_error);
  CHECK(scene[scene.box_of(b)].has_error);
}

TEST_CASE("a focus keeps a node's neighbourhood, or all that feeds it") {
  const Model model = diamond();
  const NodeId b = model.find_node("b");
  CHECK(titles_of(build_scene(model, {.focus = Focus::neighbourhood, .focus_node = b, .focus_steps = 1})) == "A, B, D");
  const Scene feeders = build_scene(model, {.focus = Focus::ancestors, .focus_node = b});
  CHECK(titles_of(feeders) == "A, B, x");
  CHECK(!feeders.box_of(model.find_node("c")));
}

TEST_CASE("arrows follow edges and step between siblings, in both directions of the scene") {
  const Model model = diamond();
  for (const Direction direction : {Direction::top_down, Direction::left_right}) {
    const Scene scene = build_scene(model, {.direction = direction});
    const auto [on, back, aside, other_side] = direction == Direction::top_down
                                                   ? std::array{Arrow::down, Arrow::up, Arrow::right, Arrow::left}
                                                   : std::array{Arrow::right, Arrow::left, Arrow::down, Arrow::up};
    const auto box = [&](std::string_view id) { return scene.box_of(model.find_node(id)); };
    const BoxId input = box_towards(scene, {}, on);
    CHECK(scene[input].kind == BoxKind::input);
    CHECK(!box_towards(scene, input, back));
    CHECK(box_towards(scene, input, on) == box("a"));
    CHECK(box_towards(scene, box("c"), on) == box("d"));
    CHECK(box_towards(scene, box("c"), back) == box("a"));
    CHECK(box_towards(scene, box("b"), aside) == box("c"));
    CHECK(!box_towards(scene, box("b"), other_side));
    CHECK((scene.bounds.width() > scene.bounds.height()) == (direction == Direction::left_right));
  }
}

TEST_CASE("the middle of every stroke picks its edge") {
  const Scene scene = build_scene(diamond());
  for (const Stroke& stroke : scene.strokes) {
    CHECK(pick_at(scene, Bounds::between(stroke.from, stroke.to).center(), 4).edge == stroke.edge);
  }
  CHECK(!pick_at(scene, {1, 1}, 4));
}

TEST_CASE("a scene and its options survive the way from a worker") {
  const Scene scene = build_scene(diamond());
  const Scene copy = Scene::deserialize(scene.serialize());
  CHECK(svg_of(copy, Palette::dark()) == svg_of(scene, Palette::dark()));
  CHECK(pick_at(copy, scene.boxes[2].bounds.center(), 0).box == BoxId{2});
  const SceneOptions options{{3}, Direction::left_right, Focus::ancestors, {7}, 5, {"a/b", "", "c"}, {{1}, {4}}};
  CHECK(SceneOptions::deserialize(options.serialize()) == options);
}

TEST_CASE("names stay text in the SVG") {
  Sketch sketch;
  sketch.add("卷积]]>", "<script>&amp;\x01\xFF\uFFFF", {"x"});
  pugi::xml_document svg;
  REQUIRE(svg.load_string(svg_of(build_scene(sketch.finish("x", "卷积]]>")), Palette::light()).c_str()));
  std::set<std::string> texts;
  for (const pugi::xml_node group : svg.child("svg").children("g")) texts.insert(group.child_value("text"));
  CHECK(texts == std::set<std::string>{"<script>&amp;\\x01\\xff\\xef\\xbf\\xbf", "1×8×4×4", "x", "卷积]]>"});
}

TEST_CASE("a model with no graph has an empty scene") {
  const Scene scene = build_scene(Model());
  CHECK(scene.boxes.empty());
  CHECK(!box_towards(scene, {}, Arrow::down));
  CHECK(!pick_at(scene, {}, 5));
}

TEST_CASE("the index finds what a search of everything finds, and little when asked coarsely") {
  std::vector<Bounds> items;
  for (std::int32_t i = 0; i < 5000; ++i)
    items.push_back({i % 7 * 90, i * 60, i % 7 * 90 + 80, i * 60 + (i % 500 == 0 ? 90'000 : 28)});
  const SpatialIndex index = SpatialIndex::of(items);
  const Bounds area{100, 120'000, 400, 121'000};
  std::vector<SpatialIndex::Entry> found;
  index.find(area, 0, found);
  std::set<std::uint32_t> expected;
  for (std::uint32_t i = 0; i < items.size(); ++i) {
    if (items[i].touches(area)) expected.insert(i);
  }
  CHECK(found.size() == expected.size());
  for (const SpatialIndex::Entry& entry : found) CHECK(expected.contains(entry.item));
  index.find({0, 0, 1000, 400'000}, 6000, found);
  CHECK(found.size() < 250);
}

}  // namespace
}  // namespace tl
