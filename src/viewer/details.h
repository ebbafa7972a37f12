// A description as sections of named rows. One form serves the screen, the clipboard and the screen reader.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model.h"
#include "viewer/ui/widgets.h"

namespace tl {

// All text is printable.
struct DetailRow {
  ui::Property property;
  // Where a press leads, if anywhere.
  NodeId node;
  ValueId value;
  GraphId graph;
};

struct DetailSection {
  std::string title;
  std::vector<DetailRow> rows;

  // Leaves out a row with no value.
  void add(std::string_view name, std::string_view value);
};

struct Details {
  std::string title;
  std::string kind;  // A few words over the title.
  std::optional<Category> category;
  std::string summary;
  std::vector<std::pair<Severity, std::string>> notices;
  std::vector<DetailSection> sections;

  // The section of that title, added if need be. The reference holds until the next call.
  DetailSection& section(std::string_view section_title);
  // A map, and a list of maps or lists, becomes a section of its own; the other fields go under `section_title`.
  void add_fields(std::string_view section_title, const Attributes& fields);
};

std::string plain_text(const Details& details);

// The title block alone, and what follows it. The latter returns the row that was pressed, or null.
void draw_title(const Details& details);
const DetailRow* draw_sections(const Details& details);

}  // namespace tl
