#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "viewer/shell/parts.h"
#include "viewer/ui/containers.h"

namespace tl {
namespace {

constexpr ImVec2 padding(16, 14);
constexpr float shadow_room = 8;

// A window of its own, so that it lies over every region and takes the pointer from them.
void draw_floating(const char* name, const ImRect& card, const std::function<void()>& draw_content) {
  ImGui::SetNextWindowPos(card.Min - ImVec2(shadow_room, shadow_room));
  ImGui::SetNextWindowSize(card.GetSize() + ImVec2(shadow_room, shadow_room) * 2);
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoScrollWithMouse);
  ui::draw_card(card, 10);
  draw_content();
  ImGui::End();
}

void draw_error(Workspace& workspace, ImRect card) {
  const std::string message = printable(workspace.error);
  const std::string shown = shortened(message, 700);
  const float text_width = card.GetWidth() - 92;
  const ImVec2 size(text_width, ui::measure(shown, ui::Style::body, text_width).y);
  card.Max.y += size.y + 2 * padding.y + 2;
  draw_floating("error", card, [&] {
    ui::outline(card, ui::theme().error, 10);
    ui::draw_icon(ui::Icon::warning, card.Min + ImVec2(25, 24), ui::theme().error);
    ImGui::SetCursorScreenPos(card.Min + ImVec2(46, padding.y + 1));
    const ImRect area = ui::place({.role = ui::Role::alert, .label = message}, size).area;
    ui::draw_wrapped(area.Min, shown, ui::Style::body, ui::theme().text, text_width);
    ImGui::SetCursorScreenPos(card.GetTR() + ImVec2(-40, 8));
    if (ui::icon_button("Dismiss", ui::Icon::close)) workspace.error.clear();
  });
}

void draw_loading(Workspace& workspace, ImRect card) {
  const Loading& loading = *workspace.loading;
  card.Max.y += 82;
  draw_floating("loading", card, [&] {
    const float button_width = ui::button_width("Cancel");
    const ImRect line = ui::area_at(card.Min + padding, {card.GetWidth() - 3 * padding.x - button_width, 18});
    ui::draw_line(line, loading.name, ui::Style::strong, ui::theme().text);
    ui::draw_line(ui::area_at(line.GetBL(), line.GetSize()), loading.stage, ui::Style::small, ui::theme().quiet);
    ImGui::SetCursorScreenPos(line.GetTR() + ImVec2(padding.x, 2));
    if (ui::button("Cancel")) workspace.link.tell_page(Message("cancel-loading"));
    const ui::Region bar("bar", ui::area_at(card.Min + ImVec2(padding.x, 60), {card.GetWidth() - 2 * padding.x, 6}), {},
                         false);
    ui::progress_bar(loading.stage, loading.share);
  });
}

}  // namespace

void draw_status(Workspace& workspace, const ImRect& area) {
  const float screen_width = ImGui::GetIO().DisplaySize.x;
  const float width = std::min(screen_width - 24, std::clamp(area.GetWidth() - 24, 320.0F, 520.0F));
  const float left = std::max(std::floor(area.GetCenter().x - width / 2), 12.0F);
  const ImRect card = ui::area_at({left, area.Min.y + 14}, {width, 0});
  if (workspace.loading) return draw_loading(workspace, card);
  if (!workspace.error.empty()) draw_error(workspace, card);
}

}  // namespace tl
