// What happened inside the last run: the graph in colours, the first NaN, and the value of the selection.
#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/value_summary.h"
#include "core/flat_bytes.h"
#include "core/text.h"
#include "viewer/given_files.h"
#include "viewer/panels/form_rows.h"
#include "viewer/panels/node_measure.h"
#include "viewer/panels/panel.h"
#include "viewer/panels/value_view.h"
#include "viewer/ui/table.h"

namespace tl {
namespace {

constexpr std::size_t run_measure_count = 3;
constexpr std::size_t saturation_measure = 2;

std::vector<NodeMeasure> run_measures(const Model& model, std::vector<double> times,
                                      std::span<const ValueSummary> summaries) {
  std::vector<double> ranges(times.size(), NAN);
  std::vector<double> saturated(times.size(), NAN);
  for (const ValueSummary& summary : summaries) {
    if (!summary.node) continue;
    ranges[summary.node.index] = std::fmax(ranges[summary.node.index], summary.highest - summary.lowest);
    saturated[summary.node.index] = std::fmax(saturated[summary.node.index], summary.saturated);
  }
  for (std::size_t node = 0; node < times.size(); ++node) {
    if (model.nodes()[node].role != NodeRole::operation) times[node] = NAN;
  }
  using enum NodeMeasure::Scale;
  return {{"Time", std::move(times), duration_text, square_root, true},
          {"Range", std::move(ranges), short_number_text, logarithmic},
          {"Saturated", std::move(saturated), percent_text, square_root}};
}

class InsidePanel final : public Panel {
 public:
  explicit InsidePanel(Workspace& workspace) : Panel(workspace, {"Inside", ui::Icon::focus, 440}), value_(workspace) {}

  void update() override {
    if (workspace_.given_figures) take_figures();
    const bool is_painted = painted_ && workspace_.painting() && workspace_.painting()->title == *painted_;
    if (!is_painted) painted_.reset();
    if (std::exchange(is_dark_, ui::theme().palette->is_dark) != is_dark_) repaint();
    // Looking inside repeats the run, so it waits until somebody wants it.
    const bool is_wanted = workspace_.run_number == 0 || workspace_.panel == look().name || is_painted;
    if (surveyed_run_ != workspace_.run_number && is_wanted) survey();
  }

  void add_details(Details& details) override {
    const NodeId node = workspace_.view.selection().node;
    if (!node || workspace_.view.is_fold_selected()) return;
    for (const NodeMeasure* measure : measures()) {
      const bool is_of_run = surveyed_.end() != std::ranges::find(surveyed_, measure->title, &NodeMeasure::title);
      if (is_of_run && surveyed_run_ != workspace_.run_number) continue;
      details.section(is_of_run ? "Last run" : figures_name_).add(measure->title, text_of(*measure, node.index));
    }
  }

  void draw() override {
    ui::title("Inside");
    if (workspace_.run_number == 0) {
      ui::paragraph("After a run, any edge shows its value here, and the graph can be coloured by what happened.",
                    ui::theme().quiet);
      if (ui::button("Run and look inside",
                     {.icon = ui::Icon::play, .look = ui::Look::primary, .width = ui::available_width()})) {
        workspace_.wants_run = true;
      }
    }
    if (workspace_.link.is_waiting(ticket_)) ui::progress_bar("Looking inside", share_done_);
    if (!failure_.empty()) ui::notice(Severity::error, "The run cannot be looked into", failure_);
    draw_faults();
    draw_colors();
    if (const ValueId value = selected_value(); value && workspace_.run_number != 0) {
      draw_value(value);
    } else if (!measures().empty()) {
      draw_table();
    }
  }

 private:
  std::vector<const NodeMeasure*> measures() const {
    std::vector<const NodeMeasure*> all;
    for (const auto* list : {&surveyed_, &figures_}) {
      for (const NodeMeasure& measure : *list) all.push_back(&measure);
    }
    return all;
  }

  static std::string text_of(const NodeMeasure& measure, std::size_t node) {
    return std::isnan(measure.by_node[node]) ? "" : measure.text_of(measure.by_node[node]);
  }
  std::string_view id_of(std::uint32_t node) const { return workspace_.model[workspace_.model.nodes()[node].id]; }

  // Of a node, its first output; of a fold, the first that leaves it.
  ValueId selected_value() const {
    const GraphView& view = workspace_.view;
    if (view.is_fold_selected()) {
      const auto edges = view.scene()[view.scene()[view.selected_box()].outputs];
      return edges.empty() ? ValueId{} : edges[0].value;
    }
    if (!view.selection().node) return view.selection().value;
    const Node& node = workspace_.model[view.selection().node];
    const auto ports = workspace_.model[node.outputs.empty() ? node.inputs : node.outputs];
    return ports.empty() ? ValueId{} : ports[0].value;
  }

  void survey() {
    surveyed_run_ = workspace_.run_number;
    workspace_.link.forget(ticket_);
    failure_.clear();
    share_done_ = 0;
    if (surveyed_run_ == 0) return take_survey({}, {});
    const auto on_reply = [this](Message& reply) {
      std::vector<double> times;
      std::vector<ValueSummary> summaries;
      failure_ = printable(reply.text("message"));
      if (!reply.failed()) {
        std::span<const std::byte> bytes = reply.buffers[0];
        flat::read(bytes, times);
        flat::read(bytes, summaries);
      }
      take_survey(std::move(times), summaries);
    };
    ticket_ = workspace_.link.ask(Worker::executor, Message("survey"), on_reply, [this](Message& progress) {
      share_done_ = static_cast<float>(progress.number("share"));
    });
  }

  void take_survey(std::vector<double> times, const std::vector<ValueSummary>& summaries) {
    surveyed_.clear();
    if (!times.empty()) surveyed_ = run_measures(workspace_.model, std::move(times), summaries);
    faults_.clear();
    for (const ValueSummary& summary : summaries) {
      const bool is_first =
          faults_.empty() ? summary.nans + summary.infinities > 0 : summary.nans > 0 && faults_.back().nans == 0;
      if (is_first) faults_.push_back(summary);
    }
    refresh();
  }

  void take_figures() {
    GivenFigures given = std::move(*std::exchange(workspace_.given_figures, std::nullopt));
    figures_name_ = given.file_name;
    figures_account_ = given.account;
    figures_.clear();
    for (FigureColumn& column : given.columns) {
      std::string title = column.title.empty() ? figures_name_ : shortened(column.title, 40);
      // A painting is known by its title.
      const std::array<std::string_view, 4> own{"Kind", "Time", "Range", "Saturated"};
      if (std::ranges::contains(own, title) || std::ranges::contains(figures_, title, &NodeMeasure::title)) {
        title += concat(" (", figures_.size() + 1, ")");
      }
      figures_.push_back({std::move(title), std::move(column.by_node), short_number_text});
    }
    painted_ = figures_.front().title;
    order_ = {.column = surveyed_.size() + 1, .is_descending = true};
    refresh();
  }

  void refresh() {
    const std::vector<const NodeMeasure*> all = measures();
    rows_.clear();
    for (std::uint32_t node = 0; node < workspace_.model.nodes().size(); ++node) {
      const auto has_number = [&](const NodeMeasure* measure) { return !std::isnan(measure->by_node[node]); };
      if (std::ranges::any_of(all, has_number)) rows_.push_back(node);
    }
    if (order_.column > all.size()) order_.column = 1;
    sort();
    repaint();
    ++workspace_.details_number;
  }

  void repaint() {
    if (!painted_) return;
    const std::vector<const NodeMeasure*> all = measures();
    const auto found = std::ranges::find(all, *painted_, &NodeMeasure::title);
    workspace_.paint(found == all.end() ? std::nullopt : std::optional(painting_of(**found)));
  }

  void sort() {
    const std::vector<const NodeMeasure*> all = measures();
    ui::sort_rows(rows_, order_, [&](std::uint32_t a, std::uint32_t b, std::size_t column) {
      if (column == 0) return id_of(a) < id_of(b);
      return std::fmax(all[column - 1]->by_node[a], -INFINITY) < std::fmax(all[column - 1]->by_node[b], -INFINITY);
    });
  }

  void draw_faults() {
    if (!surveyed_.empty() && faults_.empty()) ui::paragraph("No value holds a NaN or an infinity.", ui::theme().good);
    const Model& model = workspace_.model;
    for (const ValueSummary& fault : faults_) {
      const std::string_view place = fault.node ? model[model[fault.node].id] : model[model[fault.value].id];
      const std::string text =
          concat(counted(fault.nans > 0 ? fault.nans : fault.infinities, "element"), " in ", printable(place));
      if (!ui::notice(Severity::error, fault.nans > 0 ? "Go to the first NaN" : "Go to the first infinity", text, true))
        continue;
      if (fault.node) workspace_.view.go_to(fault.node);
      if (selected_value() != fault.value) workspace_.view.go_to(fault.value);
    }
  }

  void draw_colors() {
    ui::heading("Colour the graph by");
    std::vector<std::string> choices{"Kind"};
    for (const NodeMeasure* measure : measures()) choices.push_back(measure->title);
    auto chosen = static_cast<std::size_t>(std::ranges::find(choices, painted_.value_or("Kind")) - choices.begin());
    if (ui::choice(choices, chosen)) {
      painted_ = choices[chosen];
      if (chosen > 0) order_ = {.column = chosen, .is_descending = true};
      refresh();
    }
    if (figures_.empty()) {
      ui::continue_if_fits(ui::button_width("Your file…"));
      if (ui::button("Your file…", {.hint = "A CSV or JSON file of node names and numbers"}))
        choose_side_file(workspace_, "figures");
    } else {
      const bool is_removed = draw_file(figures_name_, ui::Icon::table);
      ui::paragraph(figures_account_, ui::theme().quiet, ui::Style::small);
      if (is_removed) figures_.clear();
      if (is_removed) refresh();
    }
    if (chosen == 0 || chosen > surveyed_.size()) return;
    constexpr std::array<std::string_view, run_measure_count> meanings{
        "The time of fused nodes goes to the first of them.", "The highest value of a node's output, less the lowest.",
        "The share of elements at the end of an integer type or of a clamp, unless that end is zero."};
    const bool has_limits =
        !std::ranges::all_of(surveyed_[saturation_measure].by_node, [](double share) { return std::isnan(share); });
    ui::paragraph(chosen - 1 == saturation_measure && !has_limits ? "Nothing in this model is quantised or clamped."
                                                                  : meanings[chosen - 1],
                  ui::theme().faint, ui::Style::small);
  }

  void draw_value(ValueId value) {
    ui::space(10);
    const std::string name = printable(workspace_.model[workspace_.model[value].id]);
    if (ui::icon_button("Back to all nodes", ui::Icon::back)) workspace_.view.select({});
    ImGui::SameLine();
    ui::draw_line(ui::place({.role = ui::Role::heading, .label = name}, {0, ui::control_height}).area, name,
                  ui::Style::strong, ui::theme().text);
    value_.draw(value);
  }

  void draw_table() {
    const std::vector<const NodeMeasure*> all = measures();
    std::vector<ui::Column> columns{{"Node", 2}};
    for (const NodeMeasure* measure : all) columns.push_back({measure->title, 1, ui::Style::body, ui::Align::right});
    const ui::TableEvents events = ui::table({
        .name = "measures",
        .columns = std::move(columns),
        .row_count = rows_.size(),
        .text_at =
            [&](std::size_t row, std::size_t column) {
              return column == 0 ? printable(id_of(rows_[row])) : text_of(*all[column - 1], rows_[row]);
            },
        .is_selected = [&](std::size_t row) { return workspace_.view.selection().node.index == rows_[row]; },
        .order = &order_,
    });
    if (events.pressed_row) workspace_.view.go_to(NodeId{rows_[*events.pressed_row]});
    if (events.order_changed) sort();
  }

  ValueView value_;
  std::uint32_t surveyed_run_ = 0;
  Link::Ticket ticket_ = 0;
  float share_done_ = 0;
  std::string failure_;
  std::vector<NodeMeasure> surveyed_;
  std::vector<ValueSummary>
      faults_;  // The first value that is not finite; if that holds no NaN, also the first that does.

  std::vector<NodeMeasure> figures_;
  std::string figures_name_;
  std::string figures_account_;

  std::optional<std::string> painted_;  // The title of a measure.
  bool is_dark_ = false;
  std::vector<std::uint32_t> rows_;  // Node indices.
  ui::TableOrder order_{.column = 1, .is_descending = true};
};

}  // namespace

std::unique_ptr<Panel> make_inside_panel(Workspace& workspace) { return std::make_unique<InsidePanel>(workspace); }

}  // namespace tl
