// The values of a constant, or of a run's output or inner value.
#include <algorithm>
#include <array>
#include <utility>

#include "core/error.h"
#include "core/flat_bytes.h"
#include "core/quantization.h"
#include "viewer/panels/panel.h"
#include "viewer/panels/saving.h"
#include "viewer/panels/tensor_grid.h"
#include "viewer/panels/tensor_plots.h"
#include "viewer/panels/tensor_tiles.h"
#include "viewer/ui/containers.h"

namespace tl {
namespace {

enum View : std::uint8_t { values_view, heat_map_view, statistics_view, tiles_view };
enum Form : std::uint8_t { stored_form, dequantized_form };

class TensorPanel final : public Panel {
 public:
  explicit TensorPanel(Workspace& workspace) : Panel(workspace, {"Tensor", ui::Icon::grid, 520}) {}

  void draw() override {
    if (workspace_.tensor != choice_) choose(workspace_.tensor);
    if (choice_ && choice_->computed && run_number_ != workspace_.run_number) choose(choice_);
    if (!choice_) {
      ui::placeholder(ui::Icon::grid, "No tensor is chosen",
                      "Press a constant among a node's inputs, or an output of a run.");
      draw_save_all();
      return;
    }
    draw_header();
    if (!failure_.empty()) {
      ui::notice(Severity::error, "This tensor cannot be read", failure_);
    } else if (!tensor_) {
      ui::paragraph("Reading…", ui::theme().quiet);
    } else if (tensor_->size() == 0) {
      ui::placeholder(ui::Icon::grid, "This tensor has no elements");
    } else {
      draw_content();
    }
  }

 private:
  const Quantization* quantization() const {
    const Quantization* stated = value_ ? &workspace_.model[value_].quantization : nullptr;
    return stated != nullptr && !stated->scales.empty() ? stated : nullptr;
  }

  void choose(std::optional<TensorChoice> choice) {
    choice_ = std::move(choice);
    form_ = stored_form;
    plane_.reset();
    run_number_ = workspace_.run_number;
    if (!choice_) return;
    const Model& model = workspace_.model;
    value_ = choice_->computed ? choice_->computed : choice_->constant;
    if (choice_->plane) view_ = heat_map_view;
    for (const ValueId output : model[model.graphs()[0].outputs]) {
      if (choice_->result && output && model[model[output].id] == choice_->name) value_ = output;
    }
    read();
  }

  void read() {
    workspace_.link.forget(ticket_);
    tensor_.reset();
    failure_.clear();
    if (choice_->result) {
      read_result();
      return;
    }
    Message request(choice_->computed ? "value" : "constant");
    request.set("value", value_.index).set("dequantized", form_ == dequantized_form);
    ticket_ = workspace_.link.ask(choice_->computed ? Worker::executor : Worker::decoder, std::move(request),
                                  [this](Message& reply) {
                                    if (reply.failed()) {
                                      failure_ = printable(reply.text("message"));
                                      return;
                                    }
                                    std::span<const std::byte> figures = reply.buffers.back();
                                    flat::read(figures, statistics_);
                                    show(std::make_shared<Tensor>(std::move(reply.take_tensors().front().tensor)));
                                  });
  }

  void read_result() try {
    show(form_ == stored_form
             ? choice_->result
             : std::make_shared<Tensor>(dequantized(workspace_.model, *quantization(), *choice_->result)));
    statistics_ = statistics_of(*tensor_);
  } catch (const Error& error) {
    failure_ = printable(error.what());
  }

  void show(std::shared_ptr<const Tensor> tensor) {
    tensor_ = std::move(tensor);
    heat_map_.forget();
    const std::optional<ImageAxes> axes =
        choice_->constant ? std::nullopt : map_axes_of(workspace_.model, value_, tensor_->shape());
    has_maps_ = axes.has_value();
    if (axes) tiles_.start(*axes);
    if (!axes && view_ == tiles_view) view_ = values_view;
    // After another run, the value may have another shape.
    const bool has_plane =
        choice_->plane && std::ranges::equal(choice_->plane->position, tensor_->shape(), std::less());
    if (!plane_) move_to(has_plane ? *choice_->plane : default_plane(tensor_->shape()));
  }

  void move_to(Plane plane) {
    plane_ = std::move(plane);
    slice_ = plane_text(*plane_);
    slice_failure_.clear();
  }

  void draw_save_all() {
    if (ui::button("Save all weights as .npz", {.icon = ui::Icon::download})) {
      save_from(Worker::decoder, workspace_, Message("weights"), workspace_.file_name_with(".npz"));
    }
  }

  void draw_header() {
    ui::title(printable(choice_->name));
    if (tensor_ || value_) {
      ui::paragraph(type_text(tensor_ ? tensor_->type() : workspace_.model.type_of(value_)), ui::theme().quiet,
                    ui::Style::code);
    }
    if (ui::button("Save as .npy", {.icon = ui::Icon::download, .is_enabled = tensor_ != nullptr})) {
      Message request("npy");
      request.add_tensor("", *tensor_);
      save_from(Worker::decoder, workspace_, std::move(request),
                concat(shortened(printable(choice_->name), 120), ".npy"));
    }
    if (choice_->constant) {
      ui::continue_if_fits(ui::button_width("Save all weights as .npz", {.icon = ui::Icon::download}));
      draw_save_all();
    }
    if (quantization() != nullptr && ui::choice(std::array<std::string, 2>{"Stored", "Dequantised"}, form_)) read();
  }

  void draw_content() {
    if (tensor_->dtype() == DType::string) {
      view_ = values_view;
    } else {
      const std::array<std::string, 4> views{"Values", "Heat map", "Statistics", "Tiles"};
      ui::choice(std::span(views).first(has_maps_ ? 4 : 3), view_);
    }
    if (view_ == tiles_view) {
      if (std::optional<Plane> plane = tiles_.draw(*tensor_, statistics_)) {
        move_to(std::move(*plane));
        view_ = heat_map_view;
      }
      return;
    }
    if (view_ == statistics_view) {
      draw_statistics(statistics_, tensor_->dtype());
      return;
    }
    if (!tensor_->shape().empty()) draw_slice();
    Plane plane = *plane_;
    if (view_ == values_view) {
      grid_.draw(*tensor_, statistics_, plane);
    } else if (heat_map_.draw(*tensor_, statistics_, plane)) {
      view_ = values_view;
    }
    if (plane != *plane_) move_to(std::move(plane));
  }

  void draw_slice() {
    const Dims dims = tensor_->shape();
    const float buttons = 2 * (ui::control_height + ImGui::GetStyle().ItemSpacing.x);
    if (ui::text_field("Slice", slice_, {.hint = "0, :, 100:", .width = ui::available_width() - buttons}).changed) {
      try {
        plane_ = parse_plane(slice_, dims);
        slice_failure_.clear();
      } catch (const Error& error) {
        slice_failure_ = error.cause();
      }
    }
    for (const bool is_next : {false, true}) {
      Plane neighbour = neighbour_of(*plane_, dims, is_next);
      const std::string_view label = is_next ? "Next slice" : "Previous slice";
      ImGui::SameLine();
      if (ui::button(label, {.icon = is_next ? ui::Icon::chevron_down : ui::Icon::chevron_up,
                             .shows_label = false,
                             .is_enabled = neighbour != *plane_,
                             .hint = label})) {
        move_to(std::move(neighbour));
      }
    }
    ui::paragraph(slice_failure_.empty() ? "An index for each axis. A colon shows the axis; 100: shows it from there."
                                         : slice_failure_,
                  slice_failure_.empty() ? ui::theme().faint : ui::theme().error, ui::Style::small);
  }

  std::optional<TensorChoice> choice_;
  ValueId value_;  // Whose elements these are, if that is known.
  std::uint32_t run_number_ = 0;
  std::size_t form_ = stored_form;
  std::size_t view_ = values_view;
  Link::Ticket ticket_ = 0;
  std::string failure_;

  std::shared_ptr<const Tensor> tensor_;
  Statistics statistics_;
  std::optional<Plane> plane_;
  std::string slice_;
  std::string slice_failure_;
  TensorGrid grid_;
  HeatMap heat_map_;
  TensorTiles tiles_;
  bool has_maps_ = false;
};

}  // namespace

std::unique_ptr<Panel> make_tensor_panel(Workspace& workspace) { return std::make_unique<TensorPanel>(workspace); }

}  // namespace tl
