#include "viewer/panels/value_view.h"

#include <array>

#include "core/flat_bytes.h"
#include "core/text.h"
#include "viewer/panels/form_rows.h"
#include "viewer/panels/tensor_plots.h"

namespace tl {

void ValueView::ask() {
  tensor_.reset();
  failure_.clear();
  workspace_.link.forget(ticket_);
  ticket_ = workspace_.link.ask(Worker::executor, Message("value").set("value", value_.index).set("dequantized", true),
                                [this](Message& reply) { take(reply); });
}

void ValueView::take(Message& reply) {
  failure_ = printable(reply.text("message"));
  if (reply.failed()) return;
  std::span<const std::byte> figures = reply.buffers.back();
  flat::read(figures, statistics_);
  tensor_ = std::move(reply.take_tensors().front().tensor);
  remark_ = concat(reply.flag("dequantized") ? "Dequantised. " : "",
                   reply.flag("recomputed") ? "Computed again, since the run's values do not all fit in memory." : "");
  const std::optional<ImageAxes> axes = map_axes_of(workspace_.model, value_, tensor_->shape());
  has_maps_ = axes.has_value();
  if (axes) tiles_.start(*axes);
}

void ValueView::inspect(std::optional<Plane> plane) const {
  workspace_.inspect({.name = std::string(workspace_.model[workspace_.model[value_].id]),
                      .computed = value_,
                      .plane = std::move(plane)});
}

void ValueView::draw_figures() const {
  const double zeros = static_cast<double>(statistics_.zeros) / static_cast<double>(tensor_->size());
  const std::array<std::array<std::string, 2>, 5> figures{{{"Minimum", short_number_text(statistics_.lowest)},
                                                           {"Maximum", short_number_text(statistics_.highest)},
                                                           {"Mean", short_number_text(statistics_.mean)},
                                                           {"Deviation", short_number_text(statistics_.deviation)},
                                                           {"Zeros", percent_text(zeros)}}};
  const float width = std::floor(ui::available_width() / figures.size());
  for (const auto& [name, text] : figures) {
    if (name != figures[0][0]) ImGui::SameLine(0, 0);
    const ImRect area = ui::place({.role = ui::Role::listitem, .label = name, .value = text}, {width, 40}).area;
    ui::draw_line(ui::area_at(area.Min, {width, 18}), name, ui::Style::small, ui::theme().quiet);
    ui::draw_line(ui::area_at(area.Min + ImVec2(0, 18), {width, 18}), text, ui::Style::code, ui::theme().text);
  }
}

void ValueView::draw(ValueId value) {
  const ui::Button open{.icon = ui::Icon::grid, .hint = "In the Tensor panel"};
  if (workspace_.model[value].is_constant && !workspace_.model[value].is_state) {
    ui::paragraph("This is a constant, and the same in every run.", ui::theme().quiet);
    if (ui::button("All values", open)) workspace_.inspect(value);
    return;
  }
  if (value != value_ || run_number_ != workspace_.run_number) {
    value_ = value;
    run_number_ = workspace_.run_number;
    ask();
  }
  if (!tensor_) {
    ui::paragraph(failure_.empty() ? "Reading…" : failure_, ui::theme().quiet);
    return;
  }
  draw_caption(type_text(tensor_->type()), ui::button_width("All values", open));
  if (ui::button("All values", open)) inspect(std::nullopt);
  if (!remark_.empty()) ui::paragraph(remark_, ui::theme().faint, ui::Style::small);
  if (statistics_.nans + statistics_.infinities > 0) {
    ui::notice(Severity::warning, "",
               concat(grouped_text(statistics_.nans), " NaN and ", grouped_text(statistics_.infinities),
                      " infinite, of ", counted(tensor_->size(), "element")));
  }
  if (statistics_.finite > 0) {
    draw_histogram(statistics_, tensor_->dtype(), 64);
    draw_figures();
  }
  if (!has_maps_ || tensor_->dtype() == DType::string) return;
  if (std::optional<Plane> plane = tiles_.draw(*tensor_, statistics_)) inspect(std::move(plane));
}

}  // namespace tl
