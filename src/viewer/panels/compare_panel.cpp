// The open model against a second one, by structure and by values, or against the dumps of a board.
#include <array>
#include <cmath>
#include <utility>

#include "core/text.h"
#include "viewer/compare/marks.h"
#include "viewer/compare/result_tables.h"
#include "viewer/panels/panel.h"
#include "viewer/panels/run_inputs_form.h"
#include "viewer/ui/containers.h"

namespace tl {
namespace {

using Subject = Comparison::Subject;

struct ToleranceField {
  std::string_view key;  // In a request.
  std::string_view label;
  std::string_view hint;
  std::string text;
};

class ComparePanel final : public Panel {
 public:
  ComparePanel(Workspace& workspace, Comparison& comparison)
      : Panel(workspace, {"Compare", ui::Icon::compare, 540}), comparison_(comparison) {
    comparison_.tolerances = {};
  }

  void update() override {
    const bool awaits_model = workspace_.has_graph() && workspace_.panel == look().name &&
                              comparison_.subject != Subject::dumps && !comparison_.has_second();
    if (told_awaiting_ != awaits_model) comparison_.tell_page(awaits_model ? "await-second" : "await-nothing");
    told_awaiting_ = awaits_model;
    follow_results();
    const std::tuple painted{comparison_.edition(), comparison_.subject, ui::theme().palette};
    if (std::exchange(painted_, painted) != painted) paint();
  }

  void draw() override {
    ui::title("Compare");
    auto subject = static_cast<std::size_t>(comparison_.subject);
    if (ui::choice(std::array<std::string, 3>{"Changes", "Values", "Dumps"}, subject)) {
      comparison_.subject = static_cast<Subject>(subject);
    }
    if (comparison_.subject != Subject::dumps && !comparison_.has_second()) return draw_invitation();
    const ui::Button toggle{.look = ui::Look::quiet, .is_on = shows_tolerances_};
    ui::continue_at_right(ui::button_width("Tolerances", toggle));
    if (ui::button("Tolerances", toggle)) shows_tolerances_ = !shows_tolerances_;
    if (shows_tolerances_) draw_tolerances();
    switch (comparison_.subject) {
      case Subject::changes: return draw_changes();
      case Subject::values: return draw_values();
      case Subject::dumps: return draw_dumps();
    }
  }

 private:
  // The tables refer to the results. A press may drop those in the middle of a frame.
  void follow_results() {
    if (std::exchange(edition_, comparison_.edition()) == comparison_.edition()) return;
    changes_.reset();
    values_.reset();
    dumps_.reset();
    if (comparison_.changes.result) changes_.emplace(comparison_, *comparison_.changes.result);
    if (comparison_.values.result) values_.emplace(comparison_, *comparison_.values.result, false);
    if (comparison_.dumps.result) dumps_.emplace(comparison_, *comparison_.dumps.result, true);
  }

  void paint() {
    for (const Side side : {Side::a, Side::b}) {
      if (side == Side::b && !comparison_.has_second()) continue;
      Workspace& workspace = comparison_.workspace(side);
      std::optional<Painting> painting = painting_of(comparison_, side);
      if (painting || is_comparison_painting(workspace.painting())) workspace.paint(std::move(painting));
    }
  }

  void draw_invitation() {
    ui::placeholder(
        ui::Icon::compare, "Hold another model against this one",
        "Drop it here, with its weights. It may be a later version, a quantised copy, or in another format.");
    ui::space(16);
    constexpr std::string_view label = "Choose a second model";
    const ui::Button options{.icon = ui::Icon::folder, .look = ui::Look::primary};
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                         std::floor((ui::available_width() - ui::button_width(label, options)) / 2));
    if (ui::button(label, options)) comparison_.tell_page("choose-second");
  }

  void draw_tolerances() {
    const float width = std::floor((ui::available_width() - 16) / 3);
    bool applies = false;
    for (ToleranceField& field : tolerances_) {
      if (&field != tolerances_.data()) ImGui::SameLine();
      ImGui::BeginGroup();
      const ImRect caption =
          ui::place({.role = ui::Role::paragraph, .label = std::string(field.label)}, {width, 12}).area;
      ui::draw_line(caption, field.label, ui::Style::small, ui::theme().quiet);
      const ui::FieldEvents events = ui::text_field(field.label, field.text, {.hint = field.hint, .width = width});
      ImGui::EndGroup();
      if (events.changed) read_tolerances();
      applies |= events.submitted;
    }
    if (!bad_tolerance_.empty()) {
      ui::notice(Severity::warning, {},
                 concat(bad_tolerance_, " should be a number that is not negative, such as 0.01."));
    } else if (ui::button("Apply", {.hint = "Compare again with these"}) || applies) {
      compare_again();
    }
  }

  void read_tolerances() {
    comparison_.tolerances = {};
    bad_tolerance_ = {};
    for (const ToleranceField& field : tolerances_) {
      const std::optional<double> number = parse_real(field.text);
      if (number && *number >= 0 && std::isfinite(*number)) {
        comparison_.tolerances.set(field.key, *number);
      } else if (!trim(field.text).empty()) {
        bad_tolerance_ = field.label;
      }
    }
  }

  void compare_again() {
    if (comparison_.has_second()) comparison_.find_changes();
    if (comparison_.values.result) comparison_.compare_values();
    if (comparison_.dump_count > 0) comparison_.compare_dumps();
  }

  // Returns whether there is a result to draw.
  template <class Result>
  bool draw_state(const Finding<Result>& finding) {
    follow_results();
    if (comparison_.is_waiting(finding.ticket)) {
      ui::progress_bar("Comparing", finding.share_done);
      if (ui::button("Cancel")) comparison_.cancel(finding.ticket);
    } else if (!finding.failure.empty()) {
      ui::notice(Severity::error, "The comparison did not finish", printable_lines(finding.failure));
    }
    return finding.result.has_value();
  }

  void draw_changes() {
    if (!draw_state(comparison_.changes)) {
      if (!comparison_.is_waiting(comparison_.changes.ticket) && ui::button("Find the changes"))
        comparison_.find_changes();
      return;
    }
    const compare::StructureDiff& diff = *comparison_.changes.result;
    for (const std::string& note : diff.notes) ui::notice(Severity::note, {}, printable(note));
    if (diff.is_empty()) {
      return ui::placeholder(ui::Icon::check, "No differences",
                             concat(counted(diff.matches.size(), "node"), " matched. A new name is not a change."));
    }
    ui::paragraph(
        concat(counted(diff.matches.size(), "node"), " matched, with ", counted(diff.changes.size(), "change"), "; ",
               grouped_text(diff.added.size()), " added, ", grouped_text(diff.removed.size()), " removed"),
        ui::theme().quiet);
    changes_->draw();
  }

  // Returns whether the form takes the rest of the panel.
  bool draw_inputs_toggle() {
    const ui::Button toggle{.icon = ui::Icon::grid, .is_on = shows_inputs_, .hint = "The same as in the Run panel"};
    ui::continue_if_fits(ui::button_width("Inputs", toggle));
    if (ui::button("Inputs", toggle)) shows_inputs_ = !shows_inputs_;
    if (shows_inputs_) draw_inputs(workspace_);
    return shows_inputs_;
  }

  void draw_values() {
    if (ui::button("Run both", {.icon = ui::Icon::play, .look = ui::Look::primary})) {
      shows_inputs_ = false;
      comparison_.compare_values();
    }
    if (draw_inputs_toggle()) return;
    if (draw_state(comparison_.values)) return values_->draw();
    if (comparison_.values.ticket != 0) return;
    ui::placeholder(ui::Icon::play, "Find the layer that went wrong",
                    "Both models get the same input, and every value of B is held against its partner in A.");
  }

  void draw_dumps() {
    const bool has_dumps = comparison_.dump_count > 0;
    const ui::Look look = has_dumps ? ui::Look::plain : ui::Look::primary;
    if (ui::button("Choose a folder", {.icon = ui::Icon::folder, .look = look})) {
      shows_inputs_ = false;
      comparison_.tell_page("choose-dump-folder");
    }
    ui::continue_if_fits(ui::button_width("Choose files"));
    if (ui::button("Choose files")) {
      shows_inputs_ = false;
      comparison_.tell_page("choose-dumps");
    }
    if (has_dumps) ui::continue_if_fits(ui::button_width("Run again"));
    if (has_dumps && ui::button("Run again")) {
      shows_inputs_ = false;
      comparison_.compare_dumps();
    }
    if (draw_inputs_toggle()) return;
    if (draw_state(comparison_.dumps)) return dumps_->draw();
    if (has_dumps) return;
    ui::placeholder(
        ui::Icon::folder, "Hold a run against a board's dumps",
        "Each file is .npy or raw bytes, and is named after its tensor. Give the board's input under Inputs.");
  }

  Comparison& comparison_;
  std::uint32_t edition_ = 0;
  std::tuple<std::uint32_t, Subject, const Palette*> painted_;
  std::optional<bool> told_awaiting_;
  std::optional<ChangesTable> changes_;
  std::optional<ValuesTable> values_;
  std::optional<ValuesTable> dumps_;
  std::array<ToleranceField, 3> tolerances_{
      {{"atol", "Absolute", "1e-8"}, {"rtol", "Relative", "by type"}, {"minSqnr", "Least SQNR, dB", "15"}}};
  std::string_view bad_tolerance_;
  bool shows_tolerances_ = false;
  bool shows_inputs_ = false;
};

}  // namespace

std::unique_ptr<Panel> make_compare_panel(Workspace& workspace, Comparison& comparison) {
  return std::make_unique<ComparePanel>(workspace, comparison);
}

}  // namespace tl
