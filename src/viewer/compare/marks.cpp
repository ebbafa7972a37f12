#include "viewer/compare/marks.h"

#include <algorithm>
#include <array>
#include <utility>

#include "viewer/ui/context.h"

namespace tl {
namespace {

// In the order of Comparison::Subject.
constexpr std::array<std::string_view, 3> titles{"Changes", "Values", "Dumps"};

class NodeMarks {
 public:
  explicit NodeMarks(const Model& model) : marks_(model.nodes().size()) {}

  void add(NodeId node, Mark mark) {
    if (node) marks_[node.index] = std::max(marks_[node.index], mark);
  }

  std::vector<Color> operator()(const Scene& scene) const {
    std::vector<Mark> marks(scene.boxes.size());
    for (NodeId node{0}; node.index < marks_.size(); ++node.index) {
      const BoxId box = scene.box_of(node);
      if (!box) continue;
      // A box that gained or lost a step in the making of its weights has only changed.
      const bool is_lone = marks_[node.index] == Mark::added || marks_[node.index] == Mark::removed;
      const bool is_part = !scene[box].is_fold() && scene[box].node != node;
      marks[box.index] = std::max(marks[box.index], is_lone && is_part ? Mark::changed : marks_[node.index]);
    }
    std::vector<Color> colors(marks.size());
    std::ranges::transform(marks, colors.begin(), color_of);
    return colors;
  }

 private:
  std::vector<Mark> marks_;
};

LegendEntry entry_of(Mark mark, std::string label) {
  return {[mark] { return color_of(mark); }, std::move(label)};
}

Painting changes_painting(const compare::StructureDiff& diff, const Model& model, Side side) {
  const Mark lone = side == Side::a ? Mark::removed : Mark::added;
  NodeMarks marks(model);
  for (const NodeId node : side == Side::a ? diff.removed : diff.added) marks.add(node, lone);
  for (const compare::Change& change : diff.changes) marks.add(node_on(side, change.nodes), Mark::changed);
  return {.legend = {entry_of(lone, side == Side::a ? "removed" : "added"), entry_of(Mark::changed, "changed")},
          .colors_of = std::move(marks)};
}

Painting values_painting(const compare::ValueDiff& diff, const Model& model, Side side) {
  NodeMarks marks(model);
  for (const compare::ValuePair& pair : diff.pairs) marks.add(node_on(side, pair.nodes), mark_of(pair.outcome));
  if (side == Side::b) marks.add(diff.first_divergence, Mark::diverges);
  return {.legend = {entry_of(Mark::diverges, "diverges"), entry_of(Mark::inherited, "inherited"),
                     entry_of(Mark::agrees, "agrees")},
          .colors_of = std::move(marks)};
}

}  // namespace

Mark mark_of(compare::Outcome outcome) {
  if (outcome == compare::Outcome::diverges) return Mark::diverges;
  return outcome == compare::Outcome::inherited ? Mark::inherited : Mark::agrees;
}

// The hues of operators, which were chosen to stay apart for colour-blind eyes.
Color color_of(Mark mark) {
  const Palette& palette = *ui::theme().palette;
  switch (mark) {
    case Mark::none: break;
    case Mark::agrees:
    case Mark::added: return palette.color_of(Category::pooling);
    case Mark::inherited:
    case Mark::changed: return palette.color_of(Category::elementwise);
    case Mark::removed:
    case Mark::diverges: return palette.color_of(Category::activation);
  }
  return {};
}

std::optional<Painting> painting_of(const Comparison& comparison, Side side) {
  using enum Comparison::Subject;
  const Model& model = comparison.workspace(side).model;
  std::optional<Painting> painting;
  if (comparison.subject == changes && comparison.changes.result) {
    painting = changes_painting(*comparison.changes.result, model, side);
  } else if (comparison.subject == values && comparison.values.result) {
    painting = values_painting(*comparison.values.result, model, side);
  } else if (comparison.subject == dumps && comparison.dumps.result && side == Side::a) {
    painting = values_painting(*comparison.dumps.result, model, Side::b);
  }
  if (painting) painting->title = titles[std::to_underlying(comparison.subject)];
  return painting;
}

bool is_comparison_painting(const std::optional<Painting>& painting) {
  return painting && std::ranges::contains(titles, painting->title);
}

}  // namespace tl
