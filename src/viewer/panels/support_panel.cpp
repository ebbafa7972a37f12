// A model held against a target's operator registrations: as a table, and as colours on the graph.
#include "analysis/support.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/text.h"
#include "viewer/panels/panel.h"
#include "viewer/ui/containers.h"
#include "viewer/ui/table.h"

namespace tl {
namespace {

constexpr std::array verdicts{Verdict::listed, Verdict::unknown, Verdict::not_listed};
constexpr std::string_view painting_title = "Support";

// Blue, yellow and vermilion stay apart for colour-blind eyes.
Color color_of(Verdict verdict) {
  constexpr std::array colors{Color::of(0x2B7FD4), Color::of(0xE0B62E), Color::of(0xD9531E)};
  return colors[std::to_underlying(verdict)];
}

class SupportPanel final : public Panel {
 public:
  explicit SupportPanel(Workspace& workspace) : Panel(workspace, {"Support", ui::Icon::shield, 520}) {}

  bool is_available() const override { return !findings_.empty(); }

  // Types that the file leaves open are known only after the analysis.
  void update() override {
    if (workspace_.tables.empty() || !workspace_.has_graph() || asked_analysis_ == workspace_.analysis_number) return;
    asked_analysis_ = workspace_.analysis_number;
    workspace_.link.ask(Worker::decoder, Message("support"), [this](Message& reply) { take(reply); });
  }

  void add_details(Details& details) override {
    const NodeSupport* finding = workspace_.view.is_fold_selected() ? nullptr : selected_finding();
    if (finding) details.section("Support") = section_of(*finding);
  }

  void draw() override {
    ui::title("Support");
    ui::paragraph("Which nodes the target lists. A listed node may still fail there, and one that is not may run.",
                  ui::theme().quiet);
    if (ui::choice(filter_titles_, filter_)) filter();
    const bool is_painted = workspace_.painting() && workspace_.painting()->title == painting_title;
    if (ui::button("Colour the graph", {.is_on = is_painted})) {
      workspace_.paint(is_painted ? std::nullopt : std::optional(painting()));
    }
    // Under the table, so that choosing a row does not move the rows.
    ImRect area = ui::inset(ui::remaining_area(), -8, -8);
    const ImVec2 end = area.Max;
    const NodeSupport* finding = area.GetHeight() > 300 ? selected_finding() : nullptr;
    area.Max.y = std::max(area.Max.y - (finding ? 140 : 0), area.Min.y + 140);
    draw_table(area);
    if (!finding) return;
    const ui::Region region("finding", {area.GetBL(), end}, {8, 8});
    ui::fill(ui::area_at(area.GetBL(), {area.GetWidth(), 1}), ui::theme().border);
    for (const DetailRow& row : section_of(*finding).rows) ui::property(row.property);
  }

 private:
  void draw_table(const ImRect& area) {
    const ui::Region region("table", area, {8, 0}, false);
    const ui::TableEvents events = ui::table({
        .name = "verdicts",
        .columns = {{"Node", 3}, {"Type", 2.4F}, {"Verdict", 2.2F}, {"Matching or nearest row", 4}},
        .row_count = rows_.size(),
        .text_at = [&](std::size_t row, std::size_t column) { return printable(text_of(rows_[row], column)); },
        .is_selected = [&](std::size_t row) { return findings_[rows_[row]].node == workspace_.view.selection().node; },
        .mark_of = [&](std::size_t row) { return color_of(findings_[rows_[row]].verdict); },
        .order = &order_,
    });
    if (events.pressed_row) workspace_.view.go_to(findings_[rows_[*events.pressed_row]].node);
    if (events.order_changed) filter();
  }

  static DetailSection section_of(const NodeSupport& finding) {
    DetailSection section{.title = "Support"};
    section.add("verdict", name_of(finding.verdict));
    section.add("reason", finding.reason);
    section.add("registration", finding.entry_label);
    section.add(finding.verdict == Verdict::listed ? "matching row" : "nearest row", finding.row);
    return section;
  }

  const NodeSupport* selected_finding() const {
    const NodeId node = workspace_.view.selection().node;
    const auto found = std::ranges::lower_bound(findings_, node, {}, &NodeSupport::node);
    return found != findings_.end() && found->node == node ? &*found : nullptr;
  }

  std::string_view text_of(std::uint32_t index, std::size_t column) const {
    const Model& model = workspace_.model;
    const NodeSupport& finding = findings_[index];
    const std::array<std::string_view, 4> cells{model[model[finding.node].id], model[model[finding.node].type],
                                                name_of(finding.verdict),
                                                finding.row.empty() ? finding.reason : finding.row};
    return cells[column];
  }

  void take(const Message& reply) {
    // The tables need not be registrations.
    if (reply.failed()) return;
    const bool is_first = findings_.empty();
    findings_.clear();
    for (const Fields& fields : reply.records("nodes")) {
      findings_.push_back({.node = {fields.index("node")},
                           .verdict = static_cast<Verdict>(fields.index("verdict")),
                           .reason = std::string(fields.text("reason")),
                           .entry_label = std::string(fields.text("entry")),
                           .row = std::string(fields.text("row"))});
    }
    filter_titles_ = {"All"};
    for (const Verdict verdict : verdicts) {
      const auto count = std::ranges::count(findings_, verdict, &NodeSupport::verdict);
      filter_titles_.push_back(concat(grouped_text(count), " ", name_of(verdict)));
    }
    filter();
    ++workspace_.details_number;
    ++workspace_.painting_number;
    if (!is_first || findings_.empty()) return;
    workspace_.panel = look().name;
    workspace_.paint(painting());
  }

  void filter() {
    rows_.clear();
    for (std::uint32_t index = 0; index < findings_.size(); ++index) {
      if (filter_ == 0 || findings_[index].verdict == verdicts[filter_ - 1]) rows_.push_back(index);
    }
    ui::sort_rows(rows_, order_, [&](std::uint32_t a, std::uint32_t b, std::size_t column) {
      return text_of(a, column) < text_of(b, column);
    });
  }

  Painting painting() const {
    Painting painting{.title = std::string(painting_title)};
    for (const Verdict verdict : verdicts)
      painting.legend.emplace_back([verdict] { return color_of(verdict); }, std::string(name_of(verdict)));
    painting.colors_of = [this](const Scene& scene) {
      std::vector<Color> colors(scene.boxes.size());
      // The weakest verdict comes last, so that a fold shows it.
      for (const Verdict verdict : verdicts) {
        for (const NodeSupport& finding : findings_) {
          const BoxId box = scene.box_of(finding.node);
          if (box && finding.verdict == verdict) colors[box.index] = color_of(verdict);
        }
      }
      return colors;
    };
    return painting;
  }

  std::vector<NodeSupport> findings_;
  std::uint32_t asked_analysis_ = 0;
  std::vector<std::string> filter_titles_;
  std::size_t filter_ = 0;  // 0 for all, and then the verdicts.
  std::vector<std::uint32_t> rows_;
  ui::TableOrder order_;
};

}  // namespace

std::unique_ptr<Panel> make_support_panel(Workspace& workspace) { return std::make_unique<SupportPanel>(workspace); }

}  // namespace tl
