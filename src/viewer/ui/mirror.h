// A canvas says nothing to a screen reader and takes no Tab. So each visible control also has a transparent element in
// the page (web/mirror.ts), which holds the keyboard's focus, takes typed text and reports back.
#pragma once

#include <imgui.h>
#include <imgui_internal.h>

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "viewer/message/message.h"

namespace tl::ui {

// Named as in ARIA. A `listitem` is a name with a value; an `option` is a row that can be selected.
enum class Role : std::uint8_t {
  button,
  tab,
  menuitem,
  option,
  listitem,
  textbox,
  heading,
  paragraph,
  alert,
  tooltip,
  progressbar,
  img,
  graphics_symbol,
};

struct Control {
  Role role = Role::button;
  std::string label;
  std::string value;
  std::optional<bool> is_on;
  bool is_enabled = true;

  bool operator==(const Control&) const = default;
};

class Mirror {
 public:
  // Takes `focused`, `activated` and `edited`.
  void receive(const Message& message);

  void begin_frame();
  // Nothing if the page already knows the frame's controls.
  std::optional<Message> end_frame();

  // The same in each frame, and never the same for two controls. Labels from a model are safe here.
  ImGuiID id_for(std::string_view label);
  void add(ImGuiID id, Control control, const ImRect& area);
  // The last control added under the position. Null if there is none.
  const Control* control_at(ImVec2 position) const;

  bool is_focused(ImGuiID id) const { return id == focused_; }
  bool was_just_focused(ImGuiID id) const { return id == focused_ && focus_moved_; }
  bool was_activated(ImGuiID id) const;
  // Null unless the user typed into it since the last frame.
  const std::string* edit_of(ImGuiID id) const;
  void focus(ImGuiID id) { wanted_focus_ = id; }

 private:
  struct Entry {
    ImGuiID id;
    Control control;
    ImVec4 area;
    bool is_in_popup;

    bool operator==(const Entry&) const = default;
  };

  std::vector<Entry> entries_;
  std::vector<Entry> reported_;
  std::unordered_set<ImGuiID> taken_ids_;
  std::vector<ImGuiID> activated_;
  std::vector<std::pair<ImGuiID, std::string>> edits_;
  ImGuiID focused_ = 0;
  ImGuiID wanted_focus_ = 0;
  bool focus_moved_ = false;
};

}  // namespace tl::ui
