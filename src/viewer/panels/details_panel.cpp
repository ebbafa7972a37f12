// The selection's attributes, inputs and outputs. With nothing selected, the card of how to call the model.
#include "core/text.h"
#include "viewer/commands.h"
#include "viewer/panels/panel.h"
#include "viewer/panels/value_view.h"
#include "viewer/ui/containers.h"

namespace tl {
namespace {

// Shapes, axes and permutations are often operands; their few numbers say more than their type does.
constexpr std::int64_t most_integers_shown = 12;
constexpr std::int64_t most_reals_shown = 4;

class DetailsPanel final : public Panel {
 public:
  DetailsPanel(Workspace& workspace, const Details& details)
      : Panel(workspace, {"Details", ui::Icon::info}), details_(details), value_(workspace) {}

  void add_details(Details& details) override {
    for (DetailSection& section : details.sections) {
      for (DetailRow& row : section.rows) {
        if (!row.value || !is_small_constant(row.value)) continue;
        const auto [entry, is_new] = elements_.try_emplace(row.value);
        if (is_new) ask_for_elements(row.value);
        if (!entry->second.empty()) row.property.value += concat("\n= ", entry->second);
      }
    }
  }

  void draw() override {
    if (drawn_selection_ != workspace_.view.selection()) ImGui::SetScrollY(0);
    drawn_selection_ = workspace_.view.selection();
    draw_title(details_);
    draw_actions();
    draw_value();
    if (const DetailRow* row = draw_sections(details_)) follow(*row);
  }

 private:
  bool is_small_constant(ValueId id) const {
    const Value& value = workspace_.model[id];
    const auto count = known_element_count(workspace_.model[value.shape]);
    return value.is_constant && value.has_rank && count &&
           *count <= (is_integer(value.dtype) ? most_integers_shown : most_reals_shown);
  }

  void ask_for_elements(ValueId value) {
    workspace_.link.ask(Worker::decoder, Message("constant").set("value", value.index), [this, value](Message& reply) {
      if (reply.failed()) return;
      const Tensor tensor = std::move(reply.take_tensors()[0].tensor);
      std::vector<std::string> elements;
      for (std::size_t index = 0; index < tensor.size(); ++index) elements.push_back(tensor.text_at(index));
      elements_[value] = printable(join(elements, ", "));
      ++workspace_.details_number;
    });
  }

  void draw_actions() {
    if (ui::button("Copy", {.icon = ui::Icon::copy, .hint = "Copy all of this as text"})) {
      workspace_.link.copy(plain_text(details_));
    }
    for (const Command& command : commands()) {
      if (command.button_label.empty() || !command.is_available(workspace_)) continue;
      const ui::Button options{.icon = command.icon, .hint = command.label};
      ui::continue_if_fits(ui::button_width(command.button_label, options));
      if (ui::button(command.button_label, options)) command.run(workspace_);
    }
    ui::space(0);
  }

  void draw_value() {
    const ValueId value = workspace_.view.selection().value;
    if (!value || workspace_.run_number == 0 || workspace_.model[value].is_constant) return;
    ui::heading("In the last run");
    value_.draw(value);
  }

  void follow(const DetailRow& row) {
    if (row.node) workspace_.view.go_to(row.node);
    if (row.graph) workspace_.view.enter(row.graph);
    if (!row.value) return;
    if (workspace_.model[row.value].is_constant) return workspace_.inspect(row.value);
    workspace_.view.go_to(row.value);
  }

  const Details& details_;
  ValueView value_;
  Selection drawn_selection_;
  std::map<ValueId, std::string> elements_;  // Empty until the decoder has answered.
};

}  // namespace

std::unique_ptr<Panel> make_details_panel(Workspace& workspace, const Details& details) {
  return std::make_unique<DetailsPanel>(workspace, details);
}

}  // namespace tl
