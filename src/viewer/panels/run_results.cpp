#include "viewer/panels/run_results.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.h"
#include "core/quantization.h"
#include "viewer/message/image_fields.h"
#include "viewer/panels/form_rows.h"

namespace tl {
namespace {

constexpr std::size_t values_shown = 12;
constexpr std::size_t scores_shown = 5;
constexpr float score_height = 26;
constexpr float thumbnail_side = 84;

std::string first_values_of(const Tensor& tensor) {
  std::vector<std::string> values;
  for (std::size_t index = 0; index < std::min(tensor.size(), values_shown); ++index)
    values.push_back(tensor.text_at(index));
  if (tensor.size() > values_shown) values.emplace_back("…");
  return printable(join(values, ", "));
}

std::vector<std::string> labels_of(const Model& model, ValueId value) {
  const Attributes annotations = model[model[value].annotations];
  std::vector<std::string> labels;
  // The first names the positions of a list of scores, and the second the values of a list of classes.
  for (const std::string_view key : {"labels", "value labels"}) {
    const Literal* list = find_attribute(annotations, key);
    if (list == nullptr) continue;
    for (const Literal& label : list->items) labels.push_back(label.text);
  }
  return labels;
}

std::shared_ptr<const Tensor> reals_of(const Model& model, ValueId value, std::shared_ptr<const Tensor> stored) {
  const Quantization& quantization = model[value].quantization;
  if (!is_integer(stored->dtype()) || quantization.scales.count != 1) return stored;
  return std::make_shared<Tensor>(dequantized(model, quantization, *stored));
}

// The category of the last node that does more to the value than rearrange, convert or report it.
Category maker_of(const Model& model, ValueId value) {
  constexpr int most_steps = 8;
  for (int step = 0; step < most_steps; ++step) {
    const auto nodes = model.nodes();
    const auto node = std::ranges::find_if(
        nodes, [&](const Node& each) { return std::ranges::contains(model[each.outputs], value, &Port::value); });
    if (node == nodes.end() || node->inputs.empty()) break;
    if (node->category != Category::shape && node->category != Category::quantization) return node->category;
    value = model[node->inputs][0].value;
  }
  return Category::unknown;
}

// Scores before a softmax come straight from a layer, perhaps by way of its bias. Other lists are embeddings or
// coordinates, which end in an activation or a normalisation.
bool may_be_logits(const Model& model, ValueId value) {
  using enum Category;
  return std::ranges::contains(std::array{matrix, convolution, pooling, reduction, elementwise},
                               maker_of(model, value));
}

}  // namespace

RunResults::RunResults(const Model& model, std::vector<NamedTensor> outputs, Message& reply)
    : is_seeded_(reply.integer("seeded") > 0) {
  std::optional<ImageAxes> input;
  if (const std::optional<Picture> backdrop = take_picture(reply, "backdrop")) {
    backdrop_ = ui::Texture(*backdrop);
    input = {.height = reply.integer("height"),
             .width = reply.integer("width"),
             .place = static_cast<ChannelPlace>(reply.index("place"))};
  }
  const std::span<const ValueId> values = model[model.graphs()[0].outputs];
  std::vector<ValueId> ids;
  std::vector<const Tensor*> numeric;
  for (auto& [name, tensor] : outputs) {
    const ValueId value =
        *std::ranges::find_if(values, [&](ValueId each) { return each && model[model[each].id] == name; });
    const auto stored = std::make_shared<const Tensor>(std::move(tensor));
    outputs_.push_back(
        {name, stored, reals_of(model, value, stored), labels_of(model, value), first_values_of(*stored)});
    ids.push_back(value);
    if (stored->dtype() != DType::string) numeric.push_back(outputs_.back().reals.get());
  }
  if (input) detections_ = detections_in(numeric, *input);
  for (std::size_t index = 0; index < ids.size() && !detections_; ++index)
    recognize(model, ids[index], outputs_[index], input);
}

void RunResults::recognize(const Model& model, ValueId value, Output& output,
                           const std::optional<ImageAxes>& input) const {
  const Tensor& reals = *output.reals;
  if (const auto planar = planar_output_of(reals, channel_place_of(model[model[value].layout]), input)) {
    output.planar.emplace(*planar);
    return;
  }
  std::vector<std::size_t> top = top_classes(reals, scores_shown);
  output.is_distribution = !top.empty() && is_distribution(reals);
  if (top.empty() || !(output.is_distribution || !output.own_labels.empty() || may_be_logits(model, value))) return;
  output.top = std::move(top);
}

bool RunResults::takes_labels() const {
  return (detections_ && !detections_->lacks_anchors) || std::ranges::any_of(outputs_, [](const Output& output) {
           return !output.top.empty() || (output.planar && output.planar->shows_mask());
         });
}

void RunResults::draw(Workspace& workspace, std::string& threshold) {
  if (detections_) {
    const auto labelled =
        std::ranges::max_element(outputs_, {}, [](const Output& output) { return output.own_labels.size(); });
    const auto& given = workspace.labels.names;
    draw_detections(*detections_, backdrop_, {given.empty() ? labelled->own_labels : given, 0}, threshold);
  }
  for (Output& output : outputs_) draw_output(workspace, output);
  if (detections_) ui::space(14);
}

void RunResults::draw_output(Workspace& workspace, Output& output) const {
  if (ui::property(
          {.name = printable(output.name), .value = type_text(output.stored->type()), .action = ui::Icon::grid})) {
    workspace.inspect({.name = output.name, .result = output.stored});
  }
  if (detections_ && !detections_->lacks_anchors) return;
  const auto& given = workspace.labels.names;
  // Labels that fit settle what a list is.
  if (output.top.empty() && !output.planar && given.size() == output.reals->size())
    output.top = top_classes(*output.reals, scores_shown);
  const ClassNames names(given.empty() ? output.own_labels : given,
                         output.planar ? output.planar->class_count() : output.reals->size());
  if (output.planar) {
    output.planar->draw(*output.reals, backdrop_, names);
  } else if (!output.top.empty()) {
    draw_classes(output, names);
  } else {
    ui::paragraph(output.first_values, ui::theme().quiet, ui::Style::code);
    return;
  }
  if (const std::string remark = names.remark(); !remark.empty())
    ui::paragraph(remark, ui::theme().warning, ui::Style::small);
}

void RunResults::draw_classes(const Output& output, const ClassNames& names) const {
  const ui::Theme& theme = ui::theme();
  const Tensor& scores = *output.reals;
  const float top = ImGui::GetCursorScreenPos().y;
  const bool has_thumbnail = backdrop_ && !is_seeded_ && &output == outputs_.data();
  const ImVec2 thumbnail = has_thumbnail ? backdrop_.size_within({thumbnail_side, thumbnail_side}) : ImVec2();
  if (has_thumbnail) {
    const ImRect area = ui::area_at(ImGui::GetCursorScreenPos() + ImVec2(0, 2), thumbnail);
    backdrop_.draw(area, ui::corner_radius);
    ui::outline(area, theme.border);
  }
  const double lowest = std::min(scores.real_at(output.top.back()), 0.0);
  const double range = output.is_distribution ? 1 : scores.real_at(output.top.front()) - lowest;
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  for (const std::size_t index : output.top) {
    const double score = scores.real_at(index);
    const std::string label = names.label_of(static_cast<std::int64_t>(index));
    if (has_thumbnail) ImGui::SetCursorPosX(ImGui::GetCursorPosX() + thumbnail.x + 12);
    const ui::Interaction row = ui::place({.role = ui::Role::listitem,
                                           .label = label.empty() ? concat("index ", index) : label,
                                           .value = scores.text_at(index)},
                                          {0, score_height});
    const bool is_first = index == output.top.front();
    const ImRect bar(row.area.Min + ImVec2(0, 2), row.area.Max - ImVec2(0, 2));
    ui::fill(bar, mix(theme.panel, theme.subtle, 0.7F), 4);
    const float length = std::floor(bar.GetWidth() * static_cast<float>(range > 0 ? (score - lowest) / range : 0));
    if (length >= 2)
      ui::fill(ui::area_at(bar.Min, {length, bar.GetHeight()}),
               mix(theme.panel, is_first ? theme.accent : theme.faint, 0.3F), 4);
    ui::draw_line(ui::inset(bar, 8, 64), names.name_of(static_cast<std::int64_t>(index)),
                  is_first ? ui::Style::strong : ui::Style::body, theme.text);
    ui::draw_line(ui::inset(bar, 8, 8), output.is_distribution ? percent_text(score) : short_number_text(score),
                  ui::Style::code, is_first ? theme.text : theme.quiet, ui::Align::right);
    if (row.is_pointed_out)
      ui::draw_tooltip(row.area, concat("[", index, "] ", label, label.empty() ? "= " : " = ", scores.text_at(index)));
  }
  ImGui::PopStyleVar();
  ui::space(14 + std::max(top + thumbnail.y - ImGui::GetCursorScreenPos().y, 0.0F));
}

}  // namespace tl
