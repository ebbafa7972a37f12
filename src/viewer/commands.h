// Everything that a key does. The menus, the buttons and the help are made from this one list.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "viewer/ui/containers.h"
#include "viewer/workspace.h"

namespace tl {

enum class Topic : std::uint8_t { general, view, selection, folding, exporting };

struct Command {
  std::string_view key;  // As Window::take_keys names it.
  std::string_view label;
  Topic topic;
  bool (*is_available)(const Workspace&);
  void (*run)(Workspace&);
  ui::Icon icon = ui::Icon::none;
  std::string_view button_label;  // With one, it has a button beside the selection's details.
};

std::span<const Command> commands();

// Does nothing if no command that is available has the key.
void run_command(Workspace& workspace, std::string_view key);
// An icon whose tooltip names the command and its key. `icon` may stand in for the command's own.
void command_button(Workspace& workspace, std::string_view key, ui::Icon icon = ui::Icon::none,
                    std::optional<bool> is_on = std::nullopt);
// An item for each command of the topic.
void add_commands(ui::Menu& menu, Workspace& workspace, Topic topic, bool only_available = false);

}  // namespace tl
