#include "viewer/viewer.h"

#include <utility>

#include "core/text.h"
#include "viewer/given_files.h"
#include "viewer/message/view_names.h"

namespace tl {
namespace {

// A click changes the state in one frame, and the next shows it.
constexpr int frames_after_a_message = 2;
// A screen reader gains nothing from more, and the page would stall on them.
constexpr std::size_t most_rows_reported = 400;

ImVec2 position_in(const Message& message) {
  return {static_cast<float>(message.number("x")), static_cast<float>(message.number("y"))};
}

PointerEvent pointer_event_of(const Message& message) {
  return {.position = message.has("x") ? ImFloor(position_in(message)) : ImVec2(-FLT_MAX, -FLT_MAX),
          .button = message.has("button") ? std::optional<ImGuiMouseButton>(message.index("button")) : std::nullopt,
          .is_down = message.flag("down"),
          .is_touch = message.flag("touch"),
          .is_second_click = message.flag("second")};
}

void take_gesture(ui::Gesture& gesture, const Message& message) {
  const ImVec2 pan(static_cast<float>(message.number("panX")), static_cast<float>(message.number("panY")));
  gesture.pan += pan;
  gesture.zoom *= static_cast<float>(message.number("zoom"));
  gesture.position = position_in(message);
  // ImGui scrolls five lines a notch.
  const ImVec2 notches = pan / (5 * ImGui::GetStyle().FontSizeBase);
  if (message.flag("wheel")) ImGui::GetIO().AddMouseWheelEvent(notches.x, notches.y);
}

Fields fields_of(const DetailSection& section) {
  Fields fields = Fields().set("title", section.title);
  for (const DetailRow& row : std::span(section.rows).first(std::min(section.rows.size(), most_rows_reported))) {
    const ui::Property& property = row.property;
    Fields cells = Fields().set("name", property.name).set("value", property.value).set("note", property.note);
    fields.add("rows", cells.set("default", property.is_dimmed));
  }
  return fields;
}

}  // namespace

Viewer::Viewer(std::span<Bytes> font_files, ui::GlyphPainter painter, std::function<void(const Message&)> post)
    : context_(font_files, std::move(painter)), workspace_(std::move(post)), shell_(workspace_) {}

void Viewer::receive(Message& message) {
  const std::string_view type = message.type();
  // Where graphics are done in software, each frame of progress takes processor time from the loading itself.
  frames_to_settle_ = type == "loading" ? std::max(frames_to_settle_, 1) : frames_after_a_message;
  if (message.has("comparison")) {
    shell_.receive_comparison(message);
  } else if (message.has("ticket")) {
    workspace_.link.receive(message);
  } else if (type == "pointer") {
    window_.add(pointer_event_of(message));
  } else if (type == "gesture") {
    take_gesture(context_.gesture, message);
  } else if (type == "focused" || type == "activated" || type == "edited") {
    context_.mirror.receive(message);
  } else if (type == "resize") {
    window_.resize(static_cast<int>(message.integer("width")), static_cast<int>(message.integer("height")),
                   static_cast<float>(message.number("ratio")));
  } else if (type == "configure") {
    configure(message);
  } else if (type == "navigate") {
    navigate(message);
  } else if (type == "loading") {
    workspace_.loading = {printable(message.text("name")), std::string(message.text("stage")),
                          static_cast<float>(message.number("share"))};
  } else if (type == "stopped") {
    workspace_.loading.reset();
    workspace_.error = message.text("message");
  } else if (type == "opened") {
    open(message);
  } else if (type == "closed") {
    workspace_.close();
    shell_.reset_panels();
    is_newly_opened_ = false;
  } else if (type == "catalog") {
    shell_.describe_again();
  } else if (type == "input-file") {
    take_given_file(workspace_, message);
  }
}

void Viewer::configure(const Message& message) {
  context_.theme = message.flag("dark") ? ui::Theme::dark() : ui::Theme::light();
  context_.theme.apply();
  context_.animates = message.flag("animates");
  workspace_.theme_choice = message.text("theme");
  workspace_.has_controls = message.flag("controls");
}

void Viewer::open(const Message& message) {
  workspace_.loading.reset();
  workspace_.open(message);
  shell_.reset_panels();
  is_newly_opened_ = true;
  if (message.flag("extends")) {
    if (!workspace_.tables.empty()) workspace_.panel = "Table";
    return;
  }
  // On a phone the graph needs all the room that there is.
  workspace_.panel =
      workspace_.has_graph() && ImGui::GetIO().DisplaySize.x >= narrowest_for_side_panel ? "Details" : "";
  navigate(message);
}

void Viewer::navigate(const Message& message) {
  if (!workspace_.has_graph()) return;
  const Model& model = workspace_.model;
  GraphView& view = workspace_.view;
  const std::string_view id = message.text("select");
  const NodeId node = id.empty() ? NodeId{} : model.find_node(id);
  if (!node) view.enter(graph_with_key(model, message.text("graph")));
  SceneOptions options = view.options();
  options.direction = direction_named(message.text("direction"));
  view.change(std::move(options));
  if (node) return view.go_to(node);

  const ValueId value = id.empty() ? ValueId{} : find_value(model, view.options().graph, id);
  if (value) return view.go_to(value);
  view.select({});
}

void Viewer::report_view() {
  const Model& model = workspace_.model;
  const GraphView& view = workspace_.view;
  const Details& details = shell_.first_pane().details();
  const Selection& selection = view.selection();
  Message message = Message("view").set("title", details.title).set("kind", details.kind);
  message.set("direction", view.options().direction == Direction::top_down ? "" : left_right_name);
  message.set("graph", view.options().graph.index == 0 ? "" : key_of(model, view.options().graph));
  if (selection) message.set("id", selection.id_in(model));
  if (selection.node) message.set("operator", model[model[selection.node].type]);
  for (const DetailSection& section : details.sections) {
    if (!section.rows.empty()) message.add("sections", fields_of(section));
  }
  workspace_.link.tell_page(message);
}

bool Viewer::draw_frame() {
  window_.begin_frame(was_moving_);
  context_.mirror.begin_frame();
  context_.needs_frame = false;
  const std::vector<std::string> keys = window_.take_keys();
  shell_.draw(keys);
  context_.gesture = {};
  if (const std::optional<Message> controls = context_.mirror.end_frame()) workspace_.link.tell_page(*controls);
  window_.end_frame();

  if (std::exchange(reported_details_, shell_.first_pane().details_number()) != shell_.first_pane().details_number())
    report_view();
  if (is_newly_opened_ && !workspace_.view.is_laying_out()) {
    is_newly_opened_ = false;
    const Model& model = workspace_.model;
    Message shown =
        Message("shown").set("format", model[model.header.format]).set("version", model[model.header.version]);
    workspace_.link.tell_page(shown.set("nodes", model.nodes().size()));
    workspace_.analyse();
  }

  const bool is_busy = context_.needs_frame || !keys.empty() || window_.has_waiting_input() ||
                       shell_.first_pane().details_number() != workspace_.details_number;
  // What a waiting click or key does is seen only a frame after it is taken.
  frames_to_settle_ = is_busy ? frames_after_a_message : frames_to_settle_ - 1;
  was_moving_ = frames_to_settle_ > 0;
  return was_moving_;
}

}  // namespace tl
