#include "scene/navigation.h"
#include "scene/scopes.h"
#include "sketch.h"
#include "support/testing.h"

namespace tl {
namespace {

using testing::Sketch;
using testing::titles_of;

Model two_stages() {
  Sketch sketch;
  sketch.add("net/one/a/p", "P", {"x"});
  sketch.add("net/one/a/q", "Q", {"net/one/a/p"}, Category::convolution);
  sketch.add("net/one/r", "R", {"net/one/a/q"});
  sketch.add("net/two/s", "S", {"net/one/r"});
  sketch.add("net/two/t", "T", {"net/two/s", "net/one/r"});
  sketch.add("net/alone/y", "Y", {"net/two/t"});
  return sketch.finish("x", "net/alone/y");
}

TEST_CASE("scopes are read as each exporter writes them") {
  CHECK(join(scopes_of("/encoder/layer.0/Add"), " ") == "/encoder /encoder/layer /encoder/layer.0");
  CHECK(join(scopes_of("__module.fc/MatMul"), " ") == "__module __module.fc");
  CHECK(join(scopes_of("Net__Block_0__input_3"), " ") == "Net Net__Block_0");
  CHECK(scopes_of("input.12").empty());
  CHECK(scopes_of("conv_1").empty());
}

TEST_CASE("folding everything passes over the scope that all share, and opens a level at a time") {
  const Model model = two_stages();
  const NodeId p = model.find_node("net/one/a/p");
  SceneOptions options{.folded_scopes = scopes_inside(model, {0})};
  const Scene scene = build_scene(model, options);
  CHECK(titles_of(scene) == "Y, net/alone/y, net/one, net/two, x");
  const Box& one = scene[scene.box_of(p)];
  CHECK(one.category == Category::convolution);
  CHECK(scene[scene[one.rows][0].label] == "3 operators");
  CHECK(scene[one.outputs][0].targets.count == 1);

  REQUIRE(unfold_around(options, model, p));
  CHECK(titles_of(build_scene(model, options)) == "R, Y, net/alone/y, net/one/a, net/two, x");
  REQUIRE(unfold_around(options, model, p));
  CHECK(!unfold_around(options, model, p));
  CHECK(options.folded_scopes == std::vector<std::string>{"net/two"});
}

TEST_CASE("folding around a node takes in more each time") {
  const Model model = two_stages();
  SceneOptions options;
  while (fold_around(options, model, model.find_node("net/one/a/p"))) continue;
  CHECK(join(options.folded_scopes, " ") == "net/one/a net/one net");
  CHECK(titles_of(build_scene(model, options)) == "net, net/alone/y, x");
}

TEST_CASE("a folded partition names the operators and bytes at its boundaries") {
  Sketch sketch;
  Model& model = sketch.model;
  const GroupId root = model.add(Group{.name = model.add_text("root")});
  const GroupId dpu = model.add(Group{model.add_text("fast"), model.add_text("DPU"), root});
  const GroupId inner = model.add(Group{.name = model.add_text("inner"), .parent = dpu});
  const GroupId cpu = model.add(Group{model.add_text("slow"), model.add_text("CPU"), root});
  const NodeId conv = sketch.add("a", "conv", {"x"}, Category::convolution, inner);
  sketch.add("b", "download", {"a"}, Category::movement, dpu);
  const NodeId softmax = sketch.add("y", "softmax", {"b"}, Category::activation, cpu);
  sketch.finish("x", "y");
  CHECK(partitions_of(model) == std::vector{dpu, cpu});
  CHECK(partition_of(model, conv) == dpu);

  const Scene scene = build_scene(model, {.folded_groups = partitions_of(model)});
  CHECK(titles_of(scene) == "fast, slow, x, y");
  const auto last_row = [&](NodeId node) {
    const BoxRow& row = scene[scene[scene.box_of(node)].rows].back();
    return concat(scene[row.label], ": ", scene[row.detail]);
  };
  CHECK(last_row(conv) == "to softmax on CPU: 512 B");
  CHECK(last_row(softmax) == "from download on DPU: 512 B");
  CHECK(scene[scene[scene.edge_of(sketch.value("b"))].label] == "1×8×4×4 · 512 B");
  CHECK(std::ranges::count(scene.edges, true, &Edge::crosses_devices) == 1);
}

TEST_CASE("only the branch that leaves a device is marked as a boundary") {
  Sketch sketch;
  Model& model = sketch.model;
  const GroupId dpu = model.add(Group{.device = model.add_text("DPU")});
  const GroupId cpu = model.add(Group{.device = model.add_text("CPU")});
  sketch.add("a", "A", {"x"}, Category::convolution, dpu);
  sketch.add("b", "B", {"a"}, Category::convolution, dpu);
  const NodeId c = sketch.add("c", "C", {"a"}, Category::activation, cpu);
  const Scene scene = build_scene(sketch.finish("x", "b"));
  for (const Stroke& stroke : scene.strokes) {
    if (stroke.has_arrow) CHECK(stroke.crosses_devices == (pick_at(scene, stroke.to, 0).box == scene.box_of(c)));
  }
}

}  // namespace
}  // namespace tl
