// Files that are tables, not graphs: operator registrations and quantisation settings.
#include <algorithm>

#include "core/text.h"
#include "viewer/panels/panel.h"
#include "viewer/ui/containers.h"
#include "viewer/ui/table.h"

namespace tl {
namespace {

// Model 0 is the open one, and the others are its tables.
struct ListingPlace {
  std::size_t model;
  Listing listing;
};

struct Row {
  std::vector<std::string> cells;
  std::string searched_text;  // Of all its fields, in lower case.
};

class ListingPanel final : public Panel {
 public:
  explicit ListingPanel(Workspace& workspace) : Panel(workspace, {"Table", ui::Icon::table, 560}) {
    for (std::size_t index = 0; index <= workspace.tables.size(); ++index) {
      for (const Listing& listing : model_at(index).listings()) {
        places_.push_back({index, listing});
        titles_.push_back(printable(model_at(index)[listing.title]));
      }
    }
    // What was dropped last is what the user came for.
    if (!places_.empty()) place_ = places_.size() - 1;
  }

  bool is_available() const override { return !places_.empty(); }

  void draw() override {
    if (titles_.size() > 1) {
      ui::choice(titles_, place_);
    } else {
      ui::title(titles_[0]);
    }
    if (loaded_place_ != place_) load();
    const ui::Field field{
        .hint = "Any word of a row", .icon = ui::Icon::search, .takes_focus = workspace_.focuses_panel};
    if (ui::text_field("Search the table", query_, field).changed) search();
    const std::string total = counted(rows_.size(), "row");
    ui::paragraph(query_.empty() ? total : concat(grouped_text(shown_.size()), " of ", total), ui::theme().quiet,
                  ui::Style::small);
    std::function<void()> draw_chosen;
    if (chosen_) {
      draw_chosen = [&] {
        draw_title(details_);
        draw_sections(details_);
      };
    }
    if (ui::list_and_details([&] { draw_list(); }, draw_chosen)) chosen_.reset();
  }

 private:
  const Model& model_at(std::size_t index) const {
    return index == 0 ? workspace_.model : workspace_.tables[index - 1];
  }
  const Model& model() const { return model_at(places_[place_].model); }
  const Listing& listing() const { return places_[place_].listing; }

  void load() {
    loaded_place_ = place_;
    order_ = {};
    columns_.clear();
    rows_.clear();
    for (const Text column : model()[listing().columns]) columns_.push_back({printable(model()[column])});
    if (!columns_.empty()) columns_[0].share = 1.5F;
    for (const PackedAttributes packed : model()[listing().rows]) {
      const Attributes fields = model()[packed];
      Row& row = rows_.emplace_back();
      for (const Text column : model()[listing().columns]) {
        const Literal* cell = find_attribute(fields, model()[column]);
        row.cells.push_back(cell ? printable(literal_text(*cell)) : "");
      }
      for (const Attribute& field : fields) row.searched_text += concat(lower_case(literal_text(field.value)), "\n");
    }
    search();
  }

  void search() {
    const std::string query = lower_case(query_);
    const std::vector<std::string_view> words = split(query, ' ');
    chosen_.reset();
    shown_.clear();
    for (std::uint32_t row = 0; row < rows_.size(); ++row) {
      if (std::ranges::all_of(words, [&](std::string_view word) { return rows_[row].searched_text.contains(word); })) {
        shown_.push_back(row);
      }
    }
    sort();
  }

  void sort() {
    ui::sort_rows(shown_, order_, [&](std::uint32_t a, std::uint32_t b, std::size_t column) {
      const auto key_of = [&](std::uint32_t row) {
        const std::string_view cell = rows_[row].cells[column];
        return std::pair(parse_integer(cell), cell);
      };
      return key_of(a) < key_of(b);
    });
  }

  void draw_list() {
    if (shown_.empty()) return ui::placeholder(ui::Icon::search, "No row matches");
    // The details have the columns for which there is no room.
    std::vector<ui::Column> columns = columns_;
    columns.resize(std::min(columns.size(), static_cast<std::size_t>(std::max(ui::available_width() / 120, 2.0F))));
    const ui::TableEvents events = ui::table({
        .name = "rows",
        .columns = std::move(columns),
        .row_count = shown_.size(),
        .text_at = [&](std::size_t row, std::size_t column) { return rows_[shown_[row]].cells[column]; },
        .is_selected = [&](std::size_t row) { return chosen_ == shown_[row]; },
        .order = &order_,
    });
    if (events.pressed_row) {
      chosen_ = shown_[*events.pressed_row];
      details_ = {.title = rows_[*chosen_].cells[0]};
      details_.section("");
      const Attributes fields = model()[model()[listing().rows][*chosen_]];
      details_.add_fields("", fields);
      const Literal* node_id = find_attribute(fields, "node");
      if (const NodeId node = node_id ? workspace_.model.find_node(node_id->text) : NodeId{})
        workspace_.view.go_to(node);
    }
    if (events.order_changed) sort();
  }

  std::vector<ListingPlace> places_;
  std::vector<std::string> titles_;
  std::size_t place_ = 0;
  std::optional<std::size_t> loaded_place_;
  std::vector<ui::Column> columns_;
  std::vector<Row> rows_;
  std::vector<std::uint32_t> shown_;
  ui::TableOrder order_;
  std::string query_;
  std::optional<std::uint32_t> chosen_;
  Details details_;
};

}  // namespace

std::unique_ptr<Panel> make_listing_panel(Workspace& workspace) { return std::make_unique<ListingPanel>(workspace); }

}  // namespace tl
