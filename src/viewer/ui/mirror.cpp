#include "viewer/ui/mirror.h"

#include <algorithm>
#include <array>
#include <utility>

namespace tl::ui {
namespace {

std::string_view name_of(Role role) {
  constexpr std::array names{"button",    "tab",   "menuitem", "option",      "listitem", "textbox",        "heading",
                             "paragraph", "alert", "tooltip",  "progressbar", "img",      "graphics-symbol"};
  return names[std::to_underlying(role)];
}

}  // namespace

void Mirror::receive(const Message& message) {
  const ImGuiID id = message.index("id");
  if (message.type() == "focused") {
    focused_ = id;
    focus_moved_ = true;
  } else if (message.type() == "activated") {
    activated_.push_back(id);
  } else {
    std::erase_if(edits_, [&](const auto& edit) { return edit.first == id; });
    edits_.emplace_back(id, message.text("text"));
  }
}

void Mirror::begin_frame() {
  entries_.clear();
  taken_ids_.clear();
}

std::optional<Message> Mirror::end_frame() {
  activated_.clear();
  edits_.clear();
  focus_moved_ = false;
  // Whatever lies under a menu or a dialog is out of reach.
  if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
    std::erase_if(entries_, [](const Entry& entry) { return !entry.is_in_popup; });
  }
  if (entries_ == reported_ && wanted_focus_ == 0) return std::nullopt;
  reported_ = entries_;

  Message message = Message("controls").set("focus", std::exchange(wanted_focus_, 0));
  for (const auto& [id, control, area, is_in_popup] : entries_) {
    Fields record;
    record.set("id", id).set("role", name_of(control.role)).set("label", control.label).set("value", control.value);
    record.set("x", area.x).set("y", area.y).set("width", area.z - area.x).set("height", area.w - area.y);
    record.set("enabled", control.is_enabled);
    if (control.is_on) record.set("on", *control.is_on);
    message.add("controls", std::move(record));
  }
  return message;
}

ImGuiID Mirror::id_for(std::string_view label) {
  ImGuiID id = ImGui::GetCurrentWindow()->IDStack.back();
  do {
    id = ImHashData(label.data(), label.size(), id + 1);
  } while (!taken_ids_.insert(id).second);
  return id;
}

void Mirror::add(ImGuiID id, Control control, const ImRect& area) {
  const bool is_in_popup = !ImGui::GetCurrentContext()->BeginPopupStack.empty();
  entries_.push_back({id, std::move(control), area.ToVec4(), is_in_popup});
}

const Control* Mirror::control_at(ImVec2 position) const {
  const auto found = std::find_if(entries_.rbegin(), entries_.rend(), [&](const Entry& entry) {
    return entry.control.role != Role::tooltip && ImRect(entry.area).Contains(position);
  });
  return found == entries_.rend() ? nullptr : &found->control;
}

bool Mirror::was_activated(ImGuiID id) const { return std::ranges::contains(activated_, id); }

const std::string* Mirror::edit_of(ImGuiID id) const {
  const auto found = std::ranges::find_if(edits_, [&](const auto& edit) { return edit.first == id; });
  return found == edits_.end() ? nullptr : &found->second;
}

}  // namespace tl::ui
