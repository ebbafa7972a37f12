#include "viewer/shell/graph_area.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/text.h"
#include "viewer/commands.h"
#include "viewer/describe.h"

namespace tl {
namespace {

constexpr float margin = 12;
constexpr float card_height = ui::control_height + 8;

// Draws a card one line high, and puts the cursor into it.
void begin_card(ImVec2 corner, float inner_width) {
  const ImRect card = ui::area_at(corner, {inner_width + 8, card_height});
  ui::draw_card(card, 10);
  // It takes the pointer from the canvas under it.
  ImGui::SetCursorScreenPos(card.Min);
  ImGui::SetNextItemAllowOverlap();
  ImGui::InvisibleButton(concat("card", corner.y).c_str(), card.GetSize());
  ImGui::SetCursorScreenPos(corner + ImVec2(4, 4));
}

void draw_label(std::string_view text, Color color, float lead = 8) {
  const ImVec2 size(ui::measure(text, ui::Style::body).x + lead + 8, ui::control_height);
  const ImRect area = ui::place({.role = ui::Role::paragraph, .label = std::string(text)}, size).area;
  ui::draw_line(ui::inset(area, lead, 0), text, ui::Style::body, color);
  ImGui::SameLine(0, 0);
}

std::string_view id_of(const Model& model, const Box& box) {
  if (box.node) return model[model[box.node].id];
  return box.value ? model[model[box.value].id] : "";
}

}  // namespace

bool GraphArea::press(std::string_view key) {
  struct ArrowKey {
    std::string_view name;
    Arrow arrow;
    ImVec2 pan;
  };
  constexpr std::array keys{ArrowKey{"Up", Arrow::up, {0, 1}}, ArrowKey{"Down", Arrow::down, {0, -1}},
                            ArrowKey{"Left", Arrow::left, {1, 0}}, ArrowKey{"Right", Arrow::right, {-1, 0}}};
  for (const auto& [name, arrow, pan] : keys) {
    if (!key.ends_with(name) || (key != name && key != concat("Shift+", name))) continue;
    if (key == name) {
      workspace_.view.step(arrow);
    } else {
      workspace_.view.canvas().pan(pan * 120);
    }
    return true;
  }
  if (key != "Return" || !workspace_.view.is_fold_selected()) return false;
  run_command(workspace_, "]");
  return true;
}

void GraphArea::update_colors() {
  const GraphView& view = workspace_.view;
  const ColorKey key{view.scene_number(), workspace_.painting_number, ui::theme().palette};
  if (std::exchange(color_key_, key) == key) return;
  colors_ = workspace_.painting() ? workspace_.painting()->colors_of(view.scene()) : std::vector<Color>();
}

void GraphArea::draw(const ImRect& area, bool has_toolbar) {
  ui::Context& context = ui::context();
  GraphView& view = workspace_.view;
  const ui::Region region("graph", area, {}, false);
  const ui::Gesture& gesture = context.gesture;
  if (area.Contains(gesture.position) && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
    if (gesture.pan != ImVec2()) view.canvas().pan(gesture.pan);
    if (gesture.zoom != 1) view.canvas().zoom_at(gesture.position, gesture.zoom);
  }
  update_colors();
  const CanvasEvents events =
      view.canvas().draw({.position = area.Min,
                          .size = area.GetSize(),
                          .palette = context.theme.palette,
                          .regular_font = context.fonts.regular,
                          .strong_font = context.fonts.strong,
                          .selected_box = view.selected_box(),
                          .selected_edge = view.selected_edge(),
                          .box_colors = colors_,
                          .shows_minimap = workspace_.shows_minimap,
                          .minimap_lift = has_toolbar && area.GetWidth() < 480 ? card_height + 8 : 0,
                          .animates = context.animates});
  context.needs_frame |= events.needs_frame;
  react(events);
  if (!events.needs_frame && !ImGui::IsMouseDragging(ImGuiMouseButton_Left)) mirror_boxes(area);
  if (has_toolbar && area.GetHeight() > 2 * card_height) draw_toolbar(area);
  draw_legend(area, draw_focus_note(area, draw_trail(area, area.Min.y + margin)));
  draw_context_menu(events.context_clicked.has_value());
}

void GraphArea::react(const CanvasEvents& events) {
  if (events.context_clicked) workspace_.view.select(*events.context_clicked);
  if (events.clicked) {
    workspace_.view.select(*events.clicked);
    if (*events.clicked && workspace_.panel.empty()) {
      workspace_.panel = "Details";
      // The panel takes its room from the graph.
      if (events.clicked->box) workspace_.view.canvas().reveal(events.clicked->box);
    }
  }
  if (events.double_clicked && *events.double_clicked) open(*events.double_clicked);
}

void GraphArea::open(const Pick& pick) {
  workspace_.view.select(pick);
  if (pick.constant) return workspace_.inspect(pick.constant);
  workspace_.panel = "Details";
  run_command(workspace_, workspace_.view.is_fold_selected() ? "]" : "Return");
}

// Those near the selection in the scene's order, which bounds the work whatever the graph's size.
void GraphArea::mirror_boxes(const ImRect& area) {
  constexpr std::uint32_t reach = 200;
  constexpr int most = 60;
  GraphView& view = workspace_.view;
  const Scene& scene = view.scene();
  ui::Mirror& mirror = ui::context().mirror;
  const std::uint32_t middle = view.selected_box() ? view.selected_box().index : 0;
  const auto end = std::min<std::size_t>(middle + reach, scene.boxes.size());
  const ImVec2 half = ImVec2(16, 8) * view.canvas().zoom();
  int count = 0;
  for (BoxId id{middle - std::min(middle, reach)}; id.index < end; ++id.index) {
    const ImVec2 center = view.canvas().position_of(id);
    if (!area.Contains(center) || (++count > most && id != view.selected_box())) continue;
    const Box& box = scene[id];
    const std::string name = box.is_fold() ? "folded" : printable(id_of(workspace_.model, box));
    mirror.add(mirror.id_for(name),
               {.role = ui::Role::graphics_symbol, .label = std::string(scene[box.title]), .value = name},
               {center - half, center + half});
  }
}

void GraphArea::draw_toolbar(const ImRect& area) {
  GraphView& view = workspace_.view;
  constexpr float zoom_width = 60;
  const float buttons = workspace_.has_controls ? 6 : 3;
  begin_card(area.GetBL() + ImVec2(margin, -margin - card_height), buttons * ui::control_height + zoom_width);
  ImGui::PushStyleVarX(ImGuiStyleVar_ItemSpacing, 0);
  command_button(workspace_, "-");
  ImGui::SameLine();
  const float percent = view.canvas().zoom() * 100;
  const std::string zoom = percent < 1 ? "<1%" : concat(std::lround(percent), "%");
  if (ui::button(zoom, {.look = ui::Look::quiet, .width = zoom_width, .hint = "Actual size  (0)"})) {
    run_command(workspace_, "0");
  }
  for (const char* key : {"+", "f"}) {
    ImGui::SameLine();
    command_button(workspace_, key);
  }
  if (workspace_.has_controls) {
    ImGui::SameLine();
    command_button(workspace_, "d",
                   view.options().direction == Direction::top_down ? ui::Icon::top_down : ui::Icon::left_right);
    ImGui::SameLine();
    command_button(workspace_, "m", ui::Icon::map, workspace_.shows_minimap);
    ImGui::SameLine();
    const bool opens = ui::icon_button("Fold", ui::Icon::fold);
    if (ui::Menu menu("fold", opens, ui::last_area()); menu) add_commands(menu, workspace_, Topic::folding);
  }
  ImGui::PopStyleVar();
}

float GraphArea::draw_trail(const ImRect& area, float top) {
  const Model& model = workspace_.model;
  GraphView& view = workspace_.view;
  if (model.graphs().size() < 2) return top;
  constexpr float arrow_width = 12;
  // The innermost graphs, as many as fit.
  std::vector<std::pair<GraphId, std::string>> crumbs;
  float width = ui::control_height;
  for (auto graph = view.trail().rbegin(); graph != view.trail().rend(); ++graph) {
    std::string title = shortened(title_of(model, *graph), 28);
    const float needed = ui::button_width(title) + (crumbs.empty() ? 0 : arrow_width);
    if (!crumbs.empty() && width + needed > area.GetWidth() - 3 * margin) break;
    width += needed;
    crumbs.emplace(crumbs.begin(), *graph, std::move(title));
  }

  begin_card({area.Min.x + margin, top}, width);
  const bool opens = ui::icon_button("All graphs", ui::Icon::layers);
  if (ui::Menu menu("graphs", opens, ui::last_area()); menu) {
    for (GraphId graph{0}; graph.index < model.graphs().size(); ++graph.index) {
      // Thousands may share a title, and telling equal labels apart takes quadratic time.
      ImGui::PushID(static_cast<int>(graph.index));
      if (menu.item(title_of(model, graph), {}, graph == view.options().graph)) view.enter(graph);
      ImGui::PopID();
    }
  }
  for (const auto& [graph, title] : crumbs) {
    const bool is_first = graph == crumbs.front().first;
    ImGui::SameLine(0, is_first ? 0 : arrow_width);
    if (!is_first) {
      ui::draw_icon(ui::Icon::chevron_right, ImGui::GetCursorScreenPos() + ImVec2(-6, 16), ui::theme().faint, 12);
    }
    if (ui::button(title, {.look = ui::Look::quiet, .is_on = graph == crumbs.back().first})) view.enter(graph);
  }
  return top + card_height + 8;
}

float GraphArea::draw_focus_note(const ImRect& area, float top) {
  const GraphView& view = workspace_.view;
  const SceneOptions& options = view.options();
  if (options.focus == Focus::everything) return top;
  const std::string name = shortened(printable(workspace_.model[workspace_.model[options.focus_node].id]), 24);
  const std::string text = options.focus == Focus::ancestors
                               ? concat("What feeds ", name)
                               : concat(counted(options.focus_steps, "step"), " around ", name);
  begin_card({area.Min.x + margin, top}, ui::measure(text, ui::Style::body).x + 16 + ui::control_height);
  draw_label(text, ui::theme().text);
  command_button(workspace_, "a", ui::Icon::close);
  return top + card_height + 8;
}

void GraphArea::draw_legend(const ImRect& area, float top) {
  if (!workspace_.painting()) return;
  constexpr float lead = 22;
  const Painting& painting = *workspace_.painting();
  float width = ui::measure(painting.title, ui::Style::body).x + 16 + ui::control_height;
  std::size_t count = 0;
  for (const auto& [color, label] : painting.legend) {
    const float needed = ui::measure(label, ui::Style::body).x + lead + 8;
    if (width + needed > area.GetWidth() - 2 * margin) break;
    width += needed;
    ++count;
  }
  begin_card({area.Min.x + margin, top}, width);
  draw_label(painting.title, ui::theme().text);
  for (const auto& [color, label] : std::span(painting.legend).first(count)) {
    ui::fill(ui::area_at(ImGui::GetCursorScreenPos() + ImVec2(6, 11), {10, 10}), color(), 3);
    draw_label(label, ui::theme().quiet, lead);
  }
  if (ui::icon_button("Colour by kind of operator", ui::Icon::close)) workspace_.paint(std::nullopt);
}

void GraphArea::draw_context_menu(bool opens) {
  ui::Menu menu("selection", opens, {ImGui::GetMousePos(), ImGui::GetMousePos()});
  if (!menu) return;
  const Model& model = workspace_.model;
  const Selection selection = workspace_.view.selection();
  if (selection && menu.item("Copy the name")) {
    workspace_.link.copy(selection.id_in(model));
  }
  add_commands(menu, workspace_, Topic::selection, true);
  add_commands(menu, workspace_, Topic::folding, true);
  menu.separator();
  add_commands(menu, workspace_, Topic::exporting);
}

}  // namespace tl
