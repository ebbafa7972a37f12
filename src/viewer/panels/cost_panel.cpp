// What the model and each of its nodes cost: as totals, as a table, and as colours on the graph.
#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/cost.h"
#include "core/flat_bytes.h"
#include "core/text.h"
#include "viewer/panels/panel.h"
#include "viewer/panels/saving.h"
#include "viewer/ui/table.h"

namespace tl {
namespace {

// In the order of cost_columns.
constexpr std::array<std::string_view, 4> short_titles{"Params", "Weights", "MACs", "Live"};
constexpr std::size_t arithmetic_column = 2;

// A few layers take most of the cost. By the square root, the others can still be told apart.
Color heat_of(std::uint64_t amount, std::uint64_t largest) {
  return ui::theme().palette->heat(
      static_cast<float>(std::sqrt(static_cast<double>(amount) / static_cast<double>(largest))));
}

class CostPanel final : public Panel {
 public:
  explicit CostPanel(Workspace& workspace) : Panel(workspace, {"Cost", ui::Icon::chart, 520}) {}

  void update() override {
    if (!workspace_.has_graph() || asked_analysis_ == workspace_.analysis_number) return;
    asked_analysis_ = workspace_.analysis_number;
    workspace_.link.ask(Worker::decoder, Message("cost"), [this](Message& reply) { take(reply); });
  }

  void add_details(Details& details) override {
    const Selection& selection = workspace_.view.selection();
    if (cost_.nodes.empty() || workspace_.view.is_fold_selected() || (selection.value && !selection.node)) return;
    const Cost& cost = selection.node ? cost_.nodes[selection.node.index] : cost_.total;
    for (const CostColumn& column : cost_columns) {
      if ((cost.*column.figure) != Figure())
        details.section("Cost").add(lower_case(column.title), column.text_of(cost));
    }
  }

  void draw() override {
    ui::title("Cost");
    if (cost_.nodes.empty()) {
      ui::paragraph(status_, ui::theme().quiet);
      return;
    }
    for (const CostColumn& column : cost_columns)
      ui::property({std::string(column.title), column.text_of(cost_.total)});

    ui::heading("Colour the graph by");
    std::vector<std::string> choices{"Kind"};
    for (const std::string_view title : short_titles) choices.emplace_back(title);
    std::size_t chosen = painted_column().transform([](std::size_t column) { return column + 1; }).value_or(0);
    if (ui::choice(choices, chosen)) workspace_.paint(chosen == 0 ? std::nullopt : std::optional(painting(chosen - 1)));
    if (ui::button("Save as CSV", {.icon = ui::Icon::download})) {
      save_from(Worker::decoder, workspace_, Message("cost-csv"), workspace_.file_name_with("-cost.csv"));
    }
    draw_table();
  }

 private:
  std::string_view id_of(std::uint32_t node) const { return workspace_.model[workspace_.model.nodes()[node].id]; }
  std::uint64_t amount_of(std::size_t node, std::size_t column) const {
    return (cost_.nodes[node].*cost_columns[column].figure).amount;
  }

  void draw_table() {
    std::vector<ui::Column> columns{{"Node", 2.4F}};
    for (std::size_t column = 0; column < cost_columns.size(); ++column) {
      columns.push_back({std::string(short_titles[column]), column == arithmetic_column ? 1.6F : 1.2F, ui::Style::body,
                         ui::Align::right});
    }
    const ui::TableEvents events = ui::table({
        .name = "costs",
        .columns = std::move(columns),
        .row_count = rows_.size(),
        .text_at =
            [&](std::size_t row, std::size_t column) {
              return column == 0 ? printable(id_of(rows_[row]))
                                 : cost_columns[column - 1].text_of(cost_.nodes[rows_[row]]);
            },
        .is_selected = [&](std::size_t row) { return workspace_.view.selection().node.index == rows_[row]; },
        .mark_of =
            [&](std::size_t row) {
              return ui::theme().palette->color_of(workspace_.model.nodes()[rows_[row]].category);
            },
        .order = &order_,
    });
    if (events.pressed_row) workspace_.view.go_to(NodeId{rows_[*events.pressed_row]});
    if (events.order_changed) sort();
  }

  void take(const Message& reply) {
    if (reply.failed()) {
      status_ = printable(reply.text("message"));
      return;
    }
    std::span<const std::byte> bytes = reply.buffers[0];
    flat::read(bytes, cost_.total);
    flat::read(bytes, cost_.nodes);
    status_ = "The model has no nodes.";
    rows_.clear();
    for (std::uint32_t node = 0; node < cost_.nodes.size(); ++node) {
      if (workspace_.model.nodes()[node].role == NodeRole::operation) rows_.push_back(node);
    }
    sort();
    ++workspace_.details_number;
    ++workspace_.painting_number;
  }

  void sort() {
    ui::sort_rows(rows_, order_, [&](std::uint32_t a, std::uint32_t b, std::size_t column) {
      return column == 0 ? id_of(a) < id_of(b) : amount_of(a, column - 1) < amount_of(b, column - 1);
    });
  }

  std::optional<std::size_t> painted_column() const {
    if (!workspace_.painting()) return std::nullopt;
    const auto found = std::ranges::find(cost_columns, workspace_.painting()->title, &CostColumn::title);
    return found == cost_columns.end() ? std::nullopt : std::optional<std::size_t>(found - cost_columns.begin());
  }

  std::vector<Color> colors_of(const Scene& scene, std::size_t column) const {
    // A fold has the sum of its nodes, but their peak of memory.
    const bool is_peak = cost_columns[column].figure == &Cost::activation_bytes;
    std::vector<std::uint64_t> amounts(scene.boxes.size());
    std::uint64_t largest = 1;
    for (std::uint32_t node = 0; node < cost_.nodes.size(); ++node) {
      const BoxId box = scene.box_of(NodeId{node});
      if (!box) continue;
      std::uint64_t& amount = amounts[box.index];
      amount = is_peak ? std::max(amount, amount_of(node, column)) : amount + amount_of(node, column);
      largest = std::max(largest, amount);
    }
    std::vector<Color> colors(amounts.size());
    std::ranges::transform(amounts, colors.begin(), [&](std::uint64_t amount) { return heat_of(amount, largest); });
    return colors;
  }

  Painting painting(std::size_t column) const {
    const auto quarters = [](std::uint64_t count) { return [count] { return heat_of(count, 4); }; };
    return {.title = std::string(cost_columns[column].title),
            .legend = {{quarters(0), "none"}, {quarters(1), "a quarter of the most"}, {quarters(4), "the most"}},
            .colors_of = [this, column](const Scene& scene) { return colors_of(scene, column); }};
  }

  ModelCost cost_;
  std::string status_ = "Counting…";
  std::uint32_t asked_analysis_ = 0;
  std::vector<std::uint32_t> rows_;  // Node indices.
  ui::TableOrder order_{.column = arithmetic_column + 1, .is_descending = true};
};

}  // namespace

std::unique_ptr<Panel> make_cost_panel(Workspace& workspace) { return std::make_unique<CostPanel>(workspace); }

}  // namespace tl
