#include "viewer/panels/run_inputs_form.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/example_shape.h"
#include "viewer/given_files.h"
#include "viewer/message/image_fields.h"
#include "viewer/panels/form_rows.h"
#include "viewer/ui/containers.h"

namespace tl {
namespace {

// Nobody types more.
constexpr std::int64_t most_typed_numbers = 512;
constexpr float preview_side = 112;

void take_preview(Preview& preview, Message& reply) {
  preview.is_waiting = false;
  preview.failure = printable(reply.text("message"));
  if (reply.failed()) return;
  preview.texture = ui::Texture(*take_picture(reply, "preview"));
  preview.caption = concat(reply.text("tensor"), "\nfrom ", short_number_text(reply.number("lowest")), " to ",
                           short_number_text(reply.number("highest")));
  const double clipped = reply.number("clipped");
  preview.warning = clipped > 0 ? concat(percent_text(clipped), " of the values lie outside the input's range.") : "";
}

// One request at a time, so that typing does not queue them up.
void refresh_preview(Workspace& workspace, RunInput& input) try {
  Message request = Message("preview").set("value", input.value.index);
  request.add("inputs", input.file_record());
  if (const std::optional<Fields> size = input.size_record()) request.add("sizes", *size);
  if (input.preview.is_waiting || input.preview.asked == static_cast<const Fields&>(request)) return;
  input.preview.asked = static_cast<const Fields&>(request);
  input.preview.is_waiting = true;
  workspace.link.ask(Worker::decoder, std::move(request),
                     [&input](Message& reply) { take_preview(input.preview, reply); });
} catch (const Error& error) {
  input.preview.asked.reset();
  input.preview.failure = printable(error.cause());
}

void draw_preview(const Preview& preview) {
  if (!preview.failure.empty()) {
    ui::notice(Severity::error, "", preview.failure);
    return;
  }
  const ui::Theme& theme = ui::theme();
  const ImRect area =
      ui::place({.role = ui::Role::img, .label = "What the model gets", .value = preview.caption}, {0, preview_side})
          .area;
  const float column = std::floor(std::min(area.GetWidth() * 0.38F, 190.0F));
  if (preview.texture) {
    const ImVec2 size = preview.texture.size_within({column - 12, preview_side});
    const ImRect picture = ui::area_at(area.Min + ImVec2(0, std::floor((preview_side - size.y) / 2)), size);
    preview.texture.draw(picture, 4);
    ui::outline(picture, theme.border, 4);
  }
  const ImVec2 corner = area.Min + ImVec2(column, 26);
  ui::draw_wrapped(corner, "What the model gets", ui::Style::strong, theme.text);
  ui::draw_wrapped(corner + ImVec2(0, 24), preview.caption, ui::Style::code, theme.quiet, area.Max.x - corner.x);
  if (!preview.warning.empty()) ui::notice(Severity::warning, "", preview.warning);
}

void draw_presets(ImageChoice& image) {
  draw_caption("Preset");
  const ImagePreset* current = image.preset();
  const std::string_view name = current != nullptr ? current->name : "Your own";
  const ui::Interaction item = ui::place({.label = "Preset", .value = std::string(name)}, {0, ui::control_height});
  if (item.is_hovered) ui::fill(item.area, ui::theme().subtle, ui::corner_radius);
  ui::outline(item.area, ui::theme().border);
  ui::draw_line(ui::inset(item.area, 10, 30), name, ui::Style::body, ui::theme().text);
  ui::draw_icon(ui::Icon::chevron_down, {item.area.Max.x - 16, item.area.GetCenter().y}, ui::theme().quiet, 14);
  ui::Menu menu("presets", item.was_pressed, item.area);
  if (!menu) return;
  for (const ImagePreset& preset : image.presets()) {
    if (menu.item(preset.name, {}, &preset == current)) image.apply(preset);
  }
}

bool draw_image_settings(RunInput& input) {
  ImageChoice& image = input.image;
  draw_presets(image);
  draw_choice("Resize", std::array<std::string, 3>{"Stretch", "Crop", "Pad"}, image.fit);
  const std::optional<ImageAxes> axes = picture_axes_of(input.type, image.place);
  if (input.type.shape && input.type.shape->size() > 2) {
    draw_choice("Layout", std::array<std::string, 2>{"NCHW", "NHWC"}, image.place,
                std::to_underlying(ChannelPlace::first));
  }
  if (!axes || axes->channels > 1) draw_choice("Channels", std::array<std::string, 2>{"RGB", "BGR"}, image.is_bgr);
  const bool is_submitted = draw_field("Subtract mean", "Mean", image.mean, "").submitted;
  return draw_field("Divide by scale", "Scale", image.scale, "").submitted || is_submitted;
}

bool takes_numbers(const TensorType& type) {
  if (type.dtype == DType::string || type.dtype == DType::unknown || !type.shape) return false;
  return type.is_static()
             ? known_element_count(*type.shape).value_or(INT64_MAX) <= most_typed_numbers && type.shape->size() < 4
             : type.shape->size() < 3;
}

bool draw_source(Workspace& workspace, RunInput& input, const std::string& name) {
  const bool has_archive = workspace.inputs.archive.has_value();
  const bool takes_picture = picture_axes_of(input.type, input.image.place).has_value();
  const ui::Button choose{.icon = ui::Icon::folder,
                          .hint = takes_picture ? "An image, a .npy, or raw little-endian elements"
                                                : "A .npy, or raw little-endian elements"};
  std::string source = trim(input.numbers).empty() ? "Seeded values" : "Typed values";
  if (has_archive) source = "From the archive, or else seeded";
  if (!input.awaited.empty()) source = concat("Drop ", printable(input.awaited));
  draw_caption(source, ui::button_width("Choose file", choose));
  if (ui::button("Choose file", choose)) choose_input_file(workspace, input.id);
  if (has_archive || !input.awaited.empty() || !takes_numbers(input.type)) return false;
  return draw_field("Values", concat("Values of ", name), input.numbers, "A list, or one for all").submitted;
}

bool draw_input(Workspace& workspace, RunInput& input) {
  const std::string name = printable(input.id);
  const std::string layout = printable(workspace.model[workspace.model[input.value].layout]);
  ui::property({.name = name, .value = type_text(input.type), .note = layout.empty() ? "" : concat("layout ", layout)});
  if (input.file && draw_file(input.file->name)) input.file.reset();
  bool is_submitted = !input.file && draw_source(workspace, input, name);
  const bool has_picture = input.file && input.file->is_picture();
  if (has_picture) {
    draw_preview(input.preview);
    is_submitted |= draw_image_settings(input);
  }
  if (input.needs_size()) {
    const Shape example = example_shape(workspace.model, input.value, input.type.shape.value_or(Shape{1, 3, 224, 224}));
    const std::string untyped = trim(input.numbers).empty() ? shape_text(example) : "To fit the values";
    const std::string hint = has_picture ? "The image's own" : untyped;
    is_submitted |= draw_field("Size", concat("Size of ", name), input.size, hint).submitted;
  }
  if (has_picture) refresh_preview(workspace, input);
  return is_submitted;
}

}  // namespace

bool draw_inputs(Workspace& workspace) {
  RunInputs& chosen = workspace.inputs;
  if (!chosen.problem.empty()) ui::notice(Severity::warning, "", chosen.problem);
  if (chosen.archive && draw_file(chosen.archive->name)) chosen.archive.reset();
  if (!chosen.test_name.empty() && draw_file(chosen.test_name, ui::Icon::table)) chosen.remove_test();
  bool is_submitted = false;
  bool is_any_seeded = false;
  for (RunInput& input : chosen.inputs) {
    ImGui::PushID(static_cast<int>(input.value.index));
    is_submitted |= draw_input(workspace, input);
    ImGui::PopID();
    is_any_seeded |= !input.file && input.awaited.empty() && trim(input.numbers).empty();
  }
  return (is_any_seeded && draw_field("Seed", "Seed", chosen.seed, "0").submitted) || is_submitted;
}

}  // namespace tl
