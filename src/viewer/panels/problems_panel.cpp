// What the checks found, the worst first. A row leads to its node.
#include <algorithm>

#include "core/text.h"
#include "viewer/panels/panel.h"

namespace tl {
namespace {

constexpr std::size_t rows_at_a_time = 100;

class ProblemsPanel final : public Panel {
 public:
  explicit ProblemsPanel(Workspace& workspace) : Panel(workspace, {"Problems", ui::Icon::warning, 420}) {}

  bool is_available() const override { return !workspace_.file_name.empty(); }
  std::size_t badge() const override { return errors_ + warnings_; }

  void update() override {
    if (listed_analysis_ == workspace_.analysis_number) return;
    listed_analysis_ = workspace_.analysis_number;
    const auto diagnostics = workspace_.model.diagnostics();
    rows_.clear();
    for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
      std::ranges::copy_if(diagnostics, std::back_inserter(rows_),
                           [&](const auto& row) { return row.severity == severity; });
    }
    errors_ = std::ranges::count(diagnostics, Severity::error, &Diagnostic::severity);
    warnings_ = std::ranges::count(diagnostics, Severity::warning, &Diagnostic::severity);
  }

  void draw() override {
    const Model& model = workspace_.model;
    ui::title("Problems");
    if (workspace_.analysis_number == 0) return ui::paragraph("Checking…", ui::theme().quiet);
    if (rows_.empty()) {
      return ui::placeholder(ui::Icon::check, "No problems found",
                             "Attributes, connections, constants and shapes agree with the operators' definitions.");
    }
    ui::paragraph(concat(counted(errors_, "error"), ", ", counted(warnings_, "warning"), ", ",
                         counted(rows_.size() - badge(), "note")),
                  ui::theme().quiet);
    for (const Diagnostic& row : std::span(rows_).first(std::min(shown_, rows_.size()))) {
      const std::string node = row.node ? printable(model[model[row.node].id]) : "";
      if (ui::notice(row.severity, node, printable(model[row.message]), static_cast<bool>(row.node))) {
        workspace_.view.go_to(row.node);
      }
    }
    if (shown_ < rows_.size() && ui::button("Show more", {.width = ui::available_width()})) shown_ += rows_at_a_time;
  }

 private:
  std::vector<Diagnostic> rows_;
  std::uint32_t listed_analysis_ = 0;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
  std::size_t shown_ = rows_at_a_time;
};

}  // namespace

std::unique_ptr<Panel> make_problems_panel(Workspace& workspace) { return std::make_unique<ProblemsPanel>(workspace); }

}  // namespace tl
