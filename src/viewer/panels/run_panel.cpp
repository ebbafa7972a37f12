// Chooses inputs, runs the model in the executor's worker, and shows the outputs.
#include <algorithm>
#include <cmath>
#include <utility>

#include "core/byte_source.h"
#include "core/text.h"
#include "viewer/panels/panel.h"
#include "viewer/panels/run_results.h"
#include "viewer/ui/containers.h"

namespace tl {
namespace {

struct Input {
  ValueId value;
  std::string id;
  TensorType type;  // As the file states it.
  std::optional<GivenFile> file;
  std::string size;
};

// Sizes with any of "x", "×", commas or spaces between them.
std::optional<Shape> parse_shape(std::string text) {
  std::ranges::replace_if(text, [](char c) { return std::string_view("xX×,*[]()").contains(c); }, ' ');
  Shape shape;
  for (const std::string_view part : split(text, ' ')) {
    if (part.empty()) continue;
    const auto size = parse_integer(part);
    if (!size || *size < 0) return std::nullopt;
    shape.push_back(*size);
  }
  return shape;
}

std::string duration_text(double milliseconds) {
  if (milliseconds < 0.1) return "under 0.1 ms";
  if (milliseconds < 1000) return concat(std::round(milliseconds * 10) / 10, " ms");
  return concat(std::round(milliseconds / 10) / 100, " s");
}

class RunPanel final : public Panel {
 public:
  explicit RunPanel(Workspace& workspace) : Panel(workspace, {"Run", ui::Icon::play}) {
    if (!workspace.has_graph()) return;
    const Model& model = workspace.model;
    for (const ValueId value : model[model.graphs()[0].inputs]) {
      inputs_.push_back({.value = value, .id = std::string(model[model[value].id]), .type = model.type_of(value)});
    }
    is_stateful_ = std::ranges::any_of(model.values(), &Value::is_state) ||
                   std::ranges::contains(model.nodes(), Category::state, &Node::category);
  }

  void update() override {
    for (GivenFile& file : std::exchange(workspace_.given_files, {})) take(std::move(file));
    if (std::exchange(workspace_.wants_run, false) && !is_running()) run();
  }

  void draw() override {
    ui::title("Run");
    ui::paragraph("The model runs here, in your browser. Drop a .npy or .npz to give it inputs.", ui::theme().quiet);
    draw_controls();
    if (!outputs_.empty()) draw_outputs();
    ui::heading("Inputs");
    if (archive_ && draw_file(*archive_)) archive_.reset();
    for (Input& input : inputs_) draw_input(input);
    if (std::ranges::all_of(inputs_, [](const Input& input) { return input.file.has_value(); })) return;
    draw_field("Seed", "Seed", seed_, "0");
  }

 private:
  bool is_running() const { return workspace_.link.is_waiting(ticket_); }

  void take(GivenFile file) {
    transposes_ = false;
    failure_.clear();
    if (file.input.empty() && equal_ignoring_case(extension_of(file.name), ".npz")) {
      archive_ = std::move(file);
      for (Input& input : inputs_) input.file.reset();
      return;
    }
    auto input = std::ranges::find(inputs_, file.input.empty() ? stem_of(file.name) : file.input, &Input::id);
    if (input == inputs_.end()) input = std::ranges::find_if(inputs_, [](const Input& other) { return !other.file; });
    if (input == inputs_.end() && inputs_.size() == 1) input = inputs_.begin();
    if (input == inputs_.end()) {
      failure_ = concat("No input is left for ", printable(file.name), ". Choose the file beside the input it is for.");
      return;
    }
    archive_.reset();
    input->file = std::move(file);
  }

  // Returns whether the user removed it.
  static bool draw_file(const GivenFile& file) {
    const std::string name = printable(file.name);
    const ImRect area = ui::place({.role = ui::Role::paragraph, .label = name},
                                  {std::max(ui::available_width() - 40, 1.0F), ui::control_height})
                            .area;
    ui::fill(area, ui::theme().tint(ui::theme().accent), ui::corner_radius);
    ui::draw_icon(ui::Icon::grid, area.Min + ImVec2(17, 16), ui::theme().accent, 15);
    ui::draw_line(ui::inset(area, 34, 8), name, ui::Style::body, ui::theme().text);
    ImGui::SameLine();
    return ui::icon_button(concat("Remove ", name), ui::Icon::close);
  }

  static void draw_caption(std::string_view text, float room_at_right) {
    const ImVec2 size(std::max(ui::available_width() - room_at_right - 8, 1.0F), ui::control_height);
    ui::draw_line(ui::place({.role = ui::Role::paragraph, .label = std::string(text)}, size).area, text,
                  ui::Style::body, ui::theme().quiet);
    ImGui::SameLine();
  }

  static bool draw_field(std::string_view caption, std::string_view label, std::string& text, std::string_view hint) {
    draw_caption(caption, std::floor(ui::available_width() * 0.62F));
    return ui::text_field(label, text, {.hint = hint}).submitted;
  }

  void draw_input(Input& input) {
    const std::string name = printable(input.id);
    const std::string layout = printable(workspace_.model[workspace_.model[input.value].layout]);
    ui::property(
        {.name = name, .value = type_text(input.type), .note = layout.empty() ? "" : concat("layout ", layout)});
    if (input.file) {
      if (draw_file(*input.file)) input.file.reset();
      return;
    }
    const ui::Button choose{.icon = ui::Icon::folder, .hint = "A .npy, or raw little-endian elements"};
    draw_caption(archive_ ? "From the archive, or else seeded" : "Seeded values",
                 ui::button_width("Choose file", choose));
    if (ui::button("Choose file", choose)) workspace_.link.tell_page(Message("choose-input").set("input", input.id));
    if (input.type.is_static()) return;
    Shape example = input.type.shape.value_or(Shape{1, 3, 224, 224});
    std::ranges::replace(example, unknown_dim, 1);
    if (draw_field("Size", concat("Size of ", name), input.size, shape_text(example))) read_sizes();
  }

  void draw_controls() {
    if (is_running()) {
      if (ui::button("Cancel", {.width = ui::available_width()})) cancel();
      ui::progress_bar("Running", share_done_);
      return;
    }
    const ui::Button options{.icon = ui::Icon::play, .look = ui::Look::primary, .width = ui::available_width()};
    if (ui::button("Run", options)) run();
    if (!failure_.empty()) ui::notice(Severity::error, "The model did not run", failure_);
    if (offers_transpose_ && !failure_.empty() && ui::button("Transpose and run")) {
      transposes_ = true;
      run();
    }
  }

  void draw_outputs() {
    ui::heading("Outputs");
    ui::paragraph(summary_, ui::theme().good);
    for (const OutputView& output : outputs_) output.draw(workspace_);
    if (ui::button("Save outputs", {.icon = ui::Icon::download, .is_enabled = !is_running(), .hint = "As .npz"})) {
      workspace_.link.ask(Worker::executor, Message("outputs-npz"), [this](Message& reply) {
        if (reply.failed()) return refuse(reply);
        workspace_.link.save(workspace_.file_name_with("-outputs.npz"), std::move(reply.buffers[0]));
      });
    }
    if (!is_stateful_) return;
    ImGui::SameLine();
    if (ui::button("Reset state", {.hint = "This model keeps its state from one run to the next"})) cancel();
  }

  // The graph's shapes follow the sizes too. Returns false if one is not a shape.
  bool read_sizes() {
    std::vector<Fields> sizes;
    for (const Input& input : inputs_) {
      if (trim(input.size).empty() || input.file) continue;
      const std::optional<Shape> shape = parse_shape(input.size);
      if (!shape) {
        failure_ = concat("The size of ", printable(input.id), " should be whole numbers, such as 1×3×224×224.");
        return false;
      }
      sizes.push_back(Fields().set("name", input.id).set("shape", Literal::of_integers(*shape)));
    }
    if (sizes != sizes_) workspace_.analyse(sizes);
    sizes_ = std::move(sizes);
    return true;
  }

  void run() {
    failure_.clear();
    offers_transpose_ = false;
    const std::optional<std::int64_t> seed = trim(seed_).empty() ? 0 : parse_integer(seed_);
    if (!seed || *seed < 0 || *seed > 0xFFFFFFFF)
      failure_ = "The seed should be a whole number from 0 to 4,294,967,295.";
    if (!failure_.empty() || !read_sizes()) return;

    Message request = Message("run").set("seed", *seed).set("transpose", transposes_);
    for (const Fields& size : sizes_) request.add("sizes", size);
    if (archive_) request.add("inputs", Fields().set("input", "").set("handle", archive_->handle));
    for (const Input& input : inputs_) {
      if (input.file) request.add("inputs", Fields().set("input", input.id).set("handle", input.file->handle));
    }
    share_done_ = 0;
    ticket_ = workspace_.link.ask(
        Worker::executor, std::move(request), [this](Message& reply) { finish(reply); },
        [this](Message& progress) { share_done_ = static_cast<float>(progress.number("share")); });
  }

  // Ending the worker also drops the model's state.
  void cancel() {
    workspace_.link.forget(ticket_);
    workspace_.link.tell_page(Message("end-executor"));
    outputs_.clear();
  }

  void refuse(const Message& reply) {
    std::vector<std::string> lines;
    for (const std::string_view line : split(reply.text("message"), '\n')) lines.push_back(printable(line));
    failure_ = join(lines, "\n");
    offers_transpose_ = reply.flag("transposeWouldFit");
    workspace_.link.tell_page(
        Message("run-failed").set("kind", reply.text("kind")).set("message", reply.text("message")));
  }

  void finish(Message& reply) {
    outputs_.clear();
    if (reply.failed()) return refuse(reply);
    summary_ = concat("Ran in ", duration_text(reply.number("milliseconds")));
    if (reply.integer("seeded") > 0) summary_ += concat(", with ", counted(reply.index("seeded"), "seeded input"));
    Message event = Message("ran").set("milliseconds", reply.number("milliseconds"));
    for (NamedTensor& output : reply.take_tensors()) {
      const DType wide = widened(output.tensor.dtype());
      event.add_tensor(output.name, wide == output.tensor.dtype() ? output.tensor : output.tensor.converted(wide));
      outputs_.emplace_back(std::move(output));
    }
    workspace_.link.tell_page(event);
  }

  std::vector<Input> inputs_;
  std::optional<GivenFile> archive_;
  std::vector<Fields> sizes_;
  std::string seed_;
  bool is_stateful_ = false;
  bool transposes_ = false;
  bool offers_transpose_ = false;

  Link::Ticket ticket_ = 0;
  float share_done_ = 0;
  std::string failure_;
  std::string summary_;
  std::vector<OutputView> outputs_;
};

}  // namespace

std::unique_ptr<Panel> make_run_panel(Workspace& workspace) { return std::make_unique<RunPanel>(workspace); }

}  // namespace tl
