#include "viewer/commands.h"

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "scene/svg.h"

namespace tl {
namespace {

using ui::Icon;

constexpr float zoom_step = 1.3F;

bool always(const Workspace& /*workspace*/) { return true; }
bool has_graph(const Workspace& w) { return w.has_graph(); }
bool has_node(const Workspace& w) { return static_cast<bool>(w.view.selection().node); }
bool has_fold(const Workspace& w) { return w.view.is_fold_selected(); }
bool has_operator(const Workspace& w) { return has_node(w) && !has_fold(w); }
bool has_subgraph(const Workspace& w) { return has_operator(w) && !w.model[w.view.selection().node].subgraphs.empty(); }
bool has_constant(const Workspace& w) {
  return w.view.selection().value && w.model[w.view.selection().value].is_constant;
}
bool has_partitions(const Workspace& w) { return !w.model.groups().empty() && !partitions_of(w.model).empty(); }
bool is_focused(const Workspace& w) { return w.view.options().focus != Focus::everything; }
bool is_folded(const Workspace& w) {
  return !w.view.options().folded_scopes.empty() || !w.view.options().folded_groups.empty();
}
bool is_inside(const Workspace& w) { return w.has_graph() && w.view.trail().size() > 1; }

bool can_fold(const Workspace& w) {
  if (!has_node(w)) return false;
  const Node& node = w.model[w.view.selection().node];
  return node.group || !parent_scope(w.model[node.id]).empty();
}

template <class Edit>
void change(Workspace& w, Edit edit) {
  SceneOptions options = w.view.options();
  edit(options);
  w.view.change(std::move(options));
}

// Asked again for the same neighbourhood, it grows.
void focus(Workspace& w, Focus focus) {
  change(w, [&](SceneOptions& options) {
    const NodeId node = w.view.selection().node;
    const bool grows = focus == Focus::neighbourhood && options.focus == focus && options.focus_node == node;
    options.focus_steps = grows ? options.focus_steps + 1 : SceneOptions().focus_steps;
    options.focus = focus;
    options.focus_node = node;
  });
}

void turn(Workspace& w) {
  change(w, [](SceneOptions& options) {
    options.direction = options.direction == Direction::top_down ? Direction::left_right : Direction::top_down;
  });
}

void fold(Workspace& w) {
  change(w, [&](SceneOptions& options) { fold_around(options, w.model, w.view.selection().node); });
}

void unfold(Workspace& w) {
  change(w, [&](SceneOptions& options) { unfold_around(options, w.model, w.view.selection().node); });
}

void fold_scopes(Workspace& w) {
  change(w, [&](SceneOptions& options) {
    options.folded_scopes = scopes_inside(w.model, options.graph);
    if (options.folded_scopes.empty()) w.error = "The names in this graph have no scopes, such as “block1/conv”.";
  });
}

void fold_partitions(Workspace& w) {
  change(w, [&](SceneOptions& options) { options.folded_groups = partitions_of(w.model); });
}

void unfold_all(Workspace& w) {
  change(w, [](SceneOptions& options) {
    options.folded_scopes.clear();
    options.folded_groups.clear();
  });
}

void enter(Workspace& w) { w.view.enter(w.model[w.model[w.view.selection().node].subgraphs][0]); }

void zoom_by(Workspace& w, float factor) { w.view.canvas().zoom_to(w.view.canvas().zoom() * factor); }

void search(Workspace& w) {
  if (w.panel != "Catalog" && w.panel != "Table") w.panel = w.has_graph() ? "Nodes" : "Catalog";
  w.focuses_panel = true;
}

void run_model(Workspace& w) {
  w.panel = "Run";
  w.wants_run = true;
}

// The page turns the SVG into a PNG, so that the two show the same.
void export_picture(Workspace& w, std::string_view type, std::string_view ending) {
  Message message = Message(type).set("name", w.file_name_with(ending));
  message.buffers.push_back(bytes_of(svg_of(w.view.scene(), *ui::theme().palette)));
  w.link.tell_page(message);
}

void switch_theme(Workspace& w) {
  w.link.tell_page(Message("choose-theme").set("theme", ui::theme().palette->is_dark ? "light" : "dark"));
}

const Command all_commands[] = {
    {"o", "Open files", Topic::general, always, [](Workspace& w) { w.link.tell_page(Message("choose")); },
     Icon::folder},
    {"/", "Search", Topic::general, always, search, Icon::search},
    {"r", "Run the model", Topic::general, has_graph, run_model, Icon::play},
    {"b", "Compare with another model", Topic::general, has_graph, [](Workspace& w) { w.panel = "Compare"; }},
    {"t", "Switch between light and dark", Topic::general, always, switch_theme},
    {"?", "Keyboard and pointer", Topic::general, always, [](Workspace& w) { w.shows_help = true; }, Icon::help},

    {"+", "Zoom in", Topic::view, has_graph, [](Workspace& w) { zoom_by(w, zoom_step); }, Icon::plus},
    {"-", "Zoom out", Topic::view, has_graph, [](Workspace& w) { zoom_by(w, 1 / zoom_step); }, Icon::minus},
    {"0", "Actual size", Topic::view, has_graph, [](Workspace& w) { w.view.canvas().zoom_to(1); }},
    {"f", "Fit the graph", Topic::view, has_graph, [](Workspace& w) { w.view.canvas().fit(); }, Icon::fit},
    {"d", "Change direction", Topic::view, has_graph, turn},
    {"m", "Minimap", Topic::view, has_graph, [](Workspace& w) { w.shows_minimap = !w.shows_minimap; }, Icon::map},

    {"Return", "Enter the subgraph", Topic::selection, has_subgraph, enter, Icon::layers, "Enter"},
    {"Backspace", "Leave the subgraph", Topic::selection, is_inside, [](Workspace& w) { w.view.leave(); }},
    {"v", "Show the values", Topic::selection, has_constant, [](Workspace& w) { w.inspect(w.view.selection().value); },
     Icon::grid, "Values"},
    {"n", "Show only its neighbourhood", Topic::selection, has_operator,
     [](Workspace& w) { focus(w, Focus::neighbourhood); }, Icon::focus, "Neighbours"},
    {"u", "Show only what feeds it", Topic::selection, has_operator, [](Workspace& w) { focus(w, Focus::ancestors); },
     Icon::chevron_up, "Upstream"},
    {"a", "Show the whole graph", Topic::selection, is_focused, [](Workspace& w) { focus(w, Focus::everything); }},

    {"[", "Fold around the selection", Topic::folding, can_fold, fold},
    {"]", "Unfold the selection", Topic::folding, has_fold, unfold, Icon::plus, "Unfold"},
    {"{", "Fold all name scopes", Topic::folding, has_graph, fold_scopes},
    {"p", "Fold all partitions", Topic::folding, has_partitions, fold_partitions},
    {"}", "Unfold everything", Topic::folding, is_folded, unfold_all},

    {"s", "Save the graph as SVG", Topic::exporting, has_graph,
     [](Workspace& w) { export_picture(w, "save", ".svg"); }},
    {"i", "Save the graph as PNG", Topic::exporting, has_graph,
     [](Workspace& w) { export_picture(w, "save-as-png", ".png"); }},
};

}  // namespace

std::span<const Command> commands() { return all_commands; }

void run_command(Workspace& workspace, std::string_view key) {
  const auto command = std::ranges::find(all_commands, key, &Command::key);
  if (command != std::end(all_commands) && command->is_available(workspace)) command->run(workspace);
}

void command_button(Workspace& workspace, std::string_view key, ui::Icon icon, std::optional<bool> is_on) {
  const Command& command = *std::ranges::find(all_commands, key, &Command::key);
  const std::string hint = concat(command.label, "  (", key, ")");
  const ui::Button options{.icon = icon == Icon::none ? command.icon : icon,
                           .look = ui::Look::quiet,
                           .shows_label = false,
                           .is_on = is_on,
                           .hint = hint};
  if (ui::button(command.label, options)) run_command(workspace, key);
}

void add_commands(ui::Menu& menu, Workspace& workspace, Topic topic, bool only_available) {
  for (const Command& command : all_commands) {
    if (command.topic != topic) continue;
    const bool is_available = command.is_available(workspace);
    if (only_available && !is_available) continue;
    const std::string_view key = command.key.size() == 1 ? command.key : "";
    if (menu.item(command.label, key, std::nullopt, is_available)) command.run(workspace);
  }
}

}  // namespace tl
