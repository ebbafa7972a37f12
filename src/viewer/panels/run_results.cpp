#include "viewer/panels/run_results.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.h"
#include "viewer/ui/widgets.h"

namespace tl {
namespace {

constexpr std::size_t values_shown = 12;
constexpr std::size_t scores_shown = 5;

std::vector<std::size_t> largest_of(const Tensor& tensor) {
  const bool is_list = std::ranges::contains(tensor.shape(), static_cast<std::int64_t>(tensor.size()));
  if (!is_list || tensor.size() < 2 || !(is_real(tensor.dtype()) || is_integer(tensor.dtype()))) return {};
  std::vector<std::size_t> largest;
  for (std::size_t index = 0; index < tensor.size(); ++index) {
    const double score = tensor.real_at(index);
    if (!std::isfinite(score)) return {};
    largest.insert(std::ranges::find_if(largest, [&](std::size_t other) { return tensor.real_at(other) < score; }),
                   index);
    if (largest.size() > scores_shown) largest.pop_back();
  }
  return largest;
}

}  // namespace

OutputView::OutputView(NamedTensor output)
    : name_(std::move(output.name)),
      tensor_(std::make_shared<const Tensor>(std::move(output.tensor))),
      largest_(largest_of(*tensor_)) {
  std::vector<std::string> values;
  for (std::size_t index = 0; index < std::min(tensor_->size(), values_shown); ++index) {
    values.push_back(tensor_->text_at(index));
  }
  if (tensor_->size() > values_shown) values.emplace_back("…");
  first_values_ = printable(join(values, ", "));
}

void OutputView::draw(Workspace& workspace) const {
  if (ui::property({.name = printable(name_), .value = type_text(tensor_->type()), .action = ui::Icon::grid})) {
    workspace.inspect({.name = name_, .result = tensor_});
  }
  draw_scores();
  if (largest_.size() < tensor_->size()) ui::paragraph(first_values_, ui::theme().quiet, ui::Style::code);
}

void OutputView::draw_scores() const {
  if (largest_.empty()) return;
  const ui::Theme& theme = ui::theme();
  const double lowest = std::min(tensor_->real_at(largest_.back()), 0.0);
  const double range = tensor_->real_at(largest_.front()) - lowest;
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  for (const std::size_t index : largest_) {
    const std::string score = tensor_->text_at(index);
    const ImRect area =
        ui::place({.role = ui::Role::listitem, .label = concat("index ", index), .value = score}, {0, 24}).area;
    const bool is_first = index == largest_.front();
    ui::draw_line(ui::area_at(area.Min, {44, 24}), concat("[", index, "]"), ui::Style::code,
                  is_first ? theme.text : theme.quiet);
    ui::draw_line(area, score, ui::Style::code, is_first ? theme.text : theme.quiet, ui::Align::right);
    const ImRect track(area.Min + ImVec2(50, 8), area.Max - ImVec2(116, 8));
    const auto share = static_cast<float>(range > 0 ? (tensor_->real_at(index) - lowest) / range : 0);
    ui::fill(track, theme.subtle, 4);
    const float length = std::floor(track.GetWidth() * share);
    if (length > 0) ui::fill(ui::area_at(track.Min, {length, 8}), is_first ? theme.accent : theme.faint, 4);
  }
  ImGui::PopStyleVar();
  ui::space(14);
}

}  // namespace tl
