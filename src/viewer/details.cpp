#include "viewer/details.h"

#include <algorithm>

#include "core/text.h"

namespace tl {
namespace {

// Every row is measured in every frame. The copied text has them all.
constexpr std::size_t most_rows_drawn = 400;

void add_flattened(DetailSection& section, std::string_view prefix, const Attributes& fields) {
  for (const Attribute& field : fields) {
    const std::string name = concat(prefix, field.name);
    if (field.value.kind == Literal::Kind::map && !field.value.fields.empty()) {
      add_flattened(section, concat(name, "."), field.value.fields);
    } else {
      section.rows.push_back(
          {{.name = printable(name), .value = printable(literal_text(field.value)), .is_dimmed = field.is_default}});
    }
  }
}

// An item is known by its field `name`, or else by its position.
void add_item(DetailSection& section, const Literal& item) {
  std::string name = concat(section.rows.size());
  std::vector<std::string> parts;
  for (const Attribute& field : item.fields) {
    if (field.name == "name") {
      name = literal_text(field.value);
    } else {
      parts.push_back(printable(concat(field.name, ": ", literal_text(field.value))));
    }
  }
  if (item.kind != Literal::Kind::map) parts.push_back(printable(literal_text(item)));
  section.rows.push_back({{.name = printable(name), .value = join(parts, "\n")}});
}

bool is_table(const Literal& value) {
  return !value.items.empty() && (!value.items[0].fields.empty() || !value.items[0].items.empty());
}

}  // namespace

void DetailSection::add(std::string_view name, std::string_view value) {
  if (!value.empty()) rows.push_back({{.name = printable(name), .value = printable(value)}});
}

DetailSection& Details::section(std::string_view section_title) {
  const auto found = std::ranges::find(sections, section_title, &DetailSection::title);
  return found != sections.end() ? *found : sections.emplace_back(std::string(section_title));
}

void Details::add_fields(std::string_view section_title, const Attributes& fields) {
  for (const Attribute& field : fields) {
    if (!field.value.fields.empty()) {
      add_flattened(section(printable(field.name)), "", field.value.fields);
    } else if (is_table(field.value)) {
      DetailSection& table = section(printable(field.name));
      for (const Literal& item : field.value.items) add_item(table, item);
    } else {
      add_flattened(section(section_title), "", {field});
    }
  }
}

std::string plain_text(const Details& details) {
  std::string text = concat(details.title, "\n");
  for (const auto& [severity, message] : details.notices) text += concat(name_of(severity), ": ", message, "\n");
  for (const DetailSection& section : details.sections) {
    if (!section.title.empty() && !section.rows.empty()) text += concat("\n", section.title, "\n");
    for (const DetailRow& row : section.rows) {
      const ui::Property& property = row.property;
      std::string cells = concat(property.value, property.note.empty() ? "" : "\n", property.note);
      std::ranges::replace(cells, '\n', '\t');
      text += concat(property.name, "\t", cells, "\n");
    }
  }
  return text;
}

void draw_title(const Details& details) {
  const ui::Theme& theme = ui::theme();
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 3);
  if (!details.kind.empty()) {
    const ImRect area = ui::place({.role = ui::Role::paragraph, .label = details.kind}, {0, 18}).area;
    if (details.category) {
      ui::fill(ui::area_at(area.Min + ImVec2(0, 4), {10, 10}), theme.palette->color_of(*details.category), 3);
    }
    ui::draw_line(ui::inset(area, details.category ? 16 : 0, 0), details.kind, ui::Style::small, theme.quiet);
  }
  ui::title(details.title);
  if (!details.summary.empty()) ui::paragraph(details.summary, theme.quiet);
  ImGui::PopStyleVar();
  ui::space(0);
}

const DetailRow* draw_sections(const Details& details) {
  for (const auto& [severity, message] : details.notices) ui::notice(severity, {}, message);
  const DetailRow* pressed = nullptr;
  for (const DetailSection& section : details.sections) {
    if (section.rows.empty()) continue;
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 4);
    if (!section.title.empty()) ui::heading(section.title);
    ImGui::PopStyleVar();
    const std::size_t drawn = std::min(section.rows.size(), most_rows_drawn);
    for (const DetailRow& row : std::span(section.rows).first(drawn)) {
      if (ui::property(row.property)) pressed = &row;
    }
    if (drawn < section.rows.size()) {
      ui::paragraph(concat("and ", grouped_text(section.rows.size() - drawn), " more"), ui::theme().faint);
    }
  }
  return pressed;
}

}  // namespace tl
