// The operator catalogs, to browse and to search, with or without a model.
#include <algorithm>

#include "core/text.h"
#include "viewer/describe.h"
#include "viewer/panels/panel.h"
#include "viewer/ui/containers.h"
#include "viewer/ui/table.h"

namespace tl {
namespace {

void add_operands(DetailSection& section, std::span<const OperandDefinition> operands) {
  for (const OperandDefinition& operand : operands) {
    const char* many = operand.is_optional ? "any number" : "one or more";
    section.add(operand.name, operand.is_variadic ? many : operand.is_optional ? "optional" : "required");
  }
}

Details describe_operator(const Catalog& catalog, const OperatorDefinition& definition) {
  Details details{.title = definition.name,
                  .kind = std::string(name_of(definition.category)),
                  .category = definition.category,
                  .summary = definition.summary};
  details.section("").add("versions", catalog.versions_text(definition.versions));
  details.section("").add("also named", join(definition.aliases, ", "));
  for (const AttributeDefinition& attribute : definition.attributes) {
    std::vector<std::string> notes;
    if (!attribute.meaning.empty()) notes.push_back(attribute.meaning);
    if (!attribute.allowed_values.empty()) {
      notes.push_back(concat("One of ", literal_text(Literal::of_list(attribute.allowed_values)), "."));
    }
    const std::string versions = catalog.versions_text(attribute.versions);
    if (!versions.empty()) notes.push_back(concat("Versions: ", versions, "."));
    details.section("Attributes")
        .rows.push_back({{.name = attribute.name, .value = rule_text(attribute), .note = join(notes, "\n")}});
  }
  add_operands(details.section("Inputs"), definition.inputs);
  add_operands(details.section("Outputs"), definition.outputs);
  return details;
}

class CatalogPanel final : public Panel {
 public:
  explicit CatalogPanel(Workspace& workspace) : Panel(workspace, {"Catalog", ui::Icon::book, 480}) {}

  bool is_available() const override { return true; }

  void draw() override {
    if (titles_.empty()) load();
    if (titles_.empty()) return ui::placeholder(ui::Icon::book, "Fetching the catalogs…");
    follow_selection();
    bool changed = ui::choice(titles_, family_);
    changed |= ui::text_field("Search operators", query_,
                              {.hint = "Operator, category or attribute",
                               .icon = ui::Icon::search,
                               .takes_focus = workspace_.focuses_panel})
                   .changed;
    if (changed) {
      chosen_ = nullptr;
      search();
    }
    ui::space(0);
    std::function<void()> draw_chosen;
    if (chosen_) {
      draw_chosen = [&] {
        draw_title(details_);
        draw_sections(details_);
      };
    }
    if (ui::list_and_details([&] { draw_list(); }, draw_chosen)) chosen_ = nullptr;
  }

 private:
  const Catalog& catalog() const { return workspace_.catalog(families_[family_]); }

  void load() {
    families_ = catalog_families();
    for (const std::string& family : families_) {
      if (family == workspace_.model[workspace_.model.header.catalog]) family_ = titles_.size();
      titles_.push_back(workspace_.catalog(family).family().title);
    }
    if (std::ranges::any_of(titles_, &std::string::empty)) return titles_.clear();
    search();
  }

  void follow_selection() {
    const NodeId node = workspace_.view.selection().node;
    const Model& model = workspace_.model;
    if (std::exchange(followed_, node) == node || !node || &catalog() != &workspace_.model_catalog()) return;
    choose(catalog().find(model[model[node].type], catalog().version_index(model[model[node].version])));
  }

  void choose(const OperatorDefinition* definition) {
    chosen_ = definition;
    if (definition) details_ = describe_operator(catalog(), *definition);
  }

  void search() {
    const std::vector<std::string_view> words = split(query_, ' ');
    rows_.clear();
    // Those whose very name matches come first.
    for (const bool by_name : {true, false}) {
      for (const OperatorDefinition& definition : catalog().operators()) {
        const bool matches =
            std::ranges::all_of(words, [&](std::string_view word) { return definition.mentions(word); });
        if (matches && contains_ignoring_case(definition.name, trim(query_)) == by_name) rows_.push_back(&definition);
      }
    }
  }

  void draw_list() {
    if (rows_.empty()) return ui::placeholder(ui::Icon::search, "No operator matches");
    const ui::TableEvents events = ui::table({
        .name = "operators",
        .columns = {{counted(rows_.size(), "operator"), 2},
                    {"What it does", ui::available_width() > 720 ? 7.0F : 3.0F}},
        .row_count = rows_.size(),
        .text_at = [&](std::size_t row,
                       std::size_t column) { return column == 0 ? rows_[row]->name : rows_[row]->summary; },
        .is_selected = [&](std::size_t row) { return rows_[row] == chosen_; },
        .mark_of = [&](std::size_t row) { return ui::theme().palette->color_of(rows_[row]->category); },
    });
    if (events.pressed_row) choose(rows_[*events.pressed_row]);
  }

  std::vector<std::string> families_;
  std::vector<std::string> titles_;
  std::size_t family_ = 0;
  std::string query_;
  std::vector<const OperatorDefinition*> rows_;
  const OperatorDefinition* chosen_ = nullptr;
  Details details_;
  NodeId followed_;
};

}  // namespace

std::unique_ptr<Panel> make_catalog_panel(Workspace& workspace) { return std::make_unique<CatalogPanel>(workspace); }

}  // namespace tl
