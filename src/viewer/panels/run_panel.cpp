// Chooses inputs, runs the model in the executor's worker, and shows the outputs.
#include <algorithm>
#include <utility>

#include "core/error.h"
#include "viewer/given_files.h"
#include "viewer/panels/form_rows.h"
#include "viewer/panels/panel.h"
#include "viewer/panels/run_inputs_form.h"
#include "viewer/panels/run_results.h"
#include "viewer/panels/saving.h"
#include "viewer/ui/containers.h"

namespace tl {
namespace {

class RunPanel final : public Panel {
 public:
  explicit RunPanel(Workspace& workspace) : Panel(workspace, {"Run", ui::Icon::play}) {
    const Model& model = workspace.model;
    is_stateful_ = std::ranges::any_of(model.values(), &Value::is_state) ||
                   std::ranges::contains(model.nodes(), Category::state, &Node::category);
  }

  void update() override {
    if (std::exchange(workspace_.wants_run, false) && !is_running()) run();
    // A click on the graph asks for the value there.
    const Selection& selection = workspace_.view.selection();
    const bool is_new = std::exchange(seen_selection_, selection) != selection;
    if (is_new && selection && results_ && workspace_.panel == look().name) workspace_.panel = "Inside";
  }

  void draw() override {
    if (std::exchange(scrolls_to_top_, false)) ImGui::SetScrollY(0);
    ui::title("Run");
    if (!results_) {
      ui::paragraph("The model runs here, in your browser. Drop an image, a .npy or a .npz to give it inputs.",
                    ui::theme().quiet);
    }
    draw_controls();
    if (results_) draw_outputs();
    ui::heading("Inputs");
    if (draw_inputs(workspace_)) follow_sizes();
    if (!results_ && !workspace_.labels.names.empty()) draw_label_file();
  }

 private:
  bool is_running() const { return workspace_.link.is_waiting(ticket_); }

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
      workspace_.inputs.transposes = true;
      run();
    }
  }

  void draw_label_file() {
    if (draw_file(workspace_.labels.file_name, ui::Icon::table)) workspace_.labels = {};
  }

  void draw_outputs() {
    ui::heading("Outputs");
    ui::paragraph(summary_, ui::theme().good);
    results_->draw(workspace_, threshold_);
    if (!workspace_.labels.names.empty()) draw_label_file();
    if (ui::button("Save outputs", {.icon = ui::Icon::download, .is_enabled = !is_running(), .hint = "As .npz"})) {
      save_from(Worker::executor, workspace_, Message("outputs-npz"), workspace_.file_name_with("-outputs.npz"));
    }
    const auto next_button = [](std::string_view label, std::string_view hint) {
      ui::continue_if_fits(ui::button_width(label));
      return ui::button(label, {.hint = hint});
    };
    if (next_button("See inside", "The value on any edge, and the graph in colours")) workspace_.panel = "Inside";
    if (results_->takes_labels() && workspace_.labels.names.empty() &&
        next_button("Labels…", "The names of the classes, as lines of text or JSON")) {
      choose_side_file(workspace_, "labels");
    }
    if (is_stateful_ && next_button("Reset state", "This model keeps its state from one run to the next")) cancel();
  }

  // The graph's shapes follow the sizes too.
  void follow_sizes() try {
    std::vector<Fields> sizes = workspace_.inputs.sizes();
    if (sizes != sizes_) workspace_.analyse(sizes);
    sizes_ = std::move(sizes);
  } catch (const Error& error) {
    failure_ = printable(error.cause());
  }

  void run() try {
    failure_.clear();
    offers_transpose_ = false;
    scrolls_to_top_ = true;
    Message request("run");
    workspace_.inputs.add_to(request);
    follow_sizes();
    share_done_ = 0;
    ticket_ = workspace_.link.ask(
        Worker::executor, std::move(request), [this](Message& reply) { finish(reply); },
        [this](Message& progress) { share_done_ = static_cast<float>(progress.number("share")); });
  } catch (const Error& error) {
    failure_ = printable(error.cause());
  }

  // Ending the worker also drops the model's state.
  void cancel() {
    workspace_.link.forget(ticket_);
    workspace_.link.tell_page(Message("end-executor"));
    forget_results();
  }

  void forget_results() {
    results_.reset();
    workspace_.run_number = 0;
  }

  void refuse(const Message& reply) {
    failure_ = printable_lines(reply.text("message"));
    offers_transpose_ = reply.flag("transposeWouldFit");
    workspace_.panel = look().name;
    workspace_.link.tell_page(
        Message("run-failed").set("kind", reply.text("kind")).set("message", reply.text("message")));
  }

  void finish(Message& reply) {
    forget_results();
    if (reply.failed()) return refuse(reply);
    const double milliseconds = reply.number("milliseconds");
    summary_ = concat("Ran in ", milliseconds < 0.1 ? "under 0.1 ms" : duration_text(milliseconds));
    if (reply.integer("seeded") > 0) summary_ += concat(", with ", counted(reply.index("seeded"), "seeded input"));
    Message event = Message("ran").set("milliseconds", milliseconds);
    std::vector<NamedTensor> outputs = reply.take_tensors();
    for (const auto& [name, tensor] : outputs) {
      const DType wide = widened(tensor.dtype());
      event.add_tensor(name, wide == tensor.dtype() ? tensor : tensor.converted(wide));
    }
    results_.emplace(workspace_.model, std::move(outputs), reply);
    workspace_.run_number = ++run_count_;
    workspace_.link.tell_page(event);
  }

  std::vector<Fields> sizes_;
  std::string threshold_;
  Selection seen_selection_;
  bool is_stateful_ = false;
  bool offers_transpose_ = false;
  bool scrolls_to_top_ = false;

  Link::Ticket ticket_ = 0;
  std::uint32_t run_count_ = 0;
  float share_done_ = 0;
  std::string failure_;
  std::string summary_;
  std::optional<RunResults> results_;
};

}  // namespace

std::unique_ptr<Panel> make_run_panel(Workspace& workspace) { return std::make_unique<RunPanel>(workspace); }

}  // namespace tl
