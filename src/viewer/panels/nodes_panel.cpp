// A table of all nodes, to sort and to search. web/search.ts does the matching, in a worker that can be ended.
#include <cstring>
#include <numeric>

#include "core/text.h"
#include "viewer/panels/panel.h"
#include "viewer/ui/table.h"

namespace tl {
namespace {

enum ColumnIndex : std::uint8_t { name_column, type_column, dtype_column, shape_column };

class NodesPanel final : public Panel {
 public:
  explicit NodesPanel(Workspace& workspace) : Panel(workspace, {"Nodes", ui::Icon::search, 520}) { show_all(); }

  void draw() override {
    const ui::FieldEvents field = ui::text_field("Search nodes", query_,
                                                 {.hint = "Name, type:conv, attr:stride=2, /regex/",
                                                  .icon = ui::Icon::search,
                                                  .takes_focus = workspace_.focuses_panel});
    if (field.changed || searched_analysis_ != workspace_.analysis_number) search();
    wants_next_ |= field.submitted;
    if (wants_next_ && !workspace_.link.is_waiting(ticket_)) go_to_next();

    if (!failure_.empty()) {
      ui::notice(Severity::warning, {}, failure_);
    } else {
      const std::string total = counted(workspace_.model.nodes().size(), "node");
      ui::paragraph(trim(query_).empty() ? total : concat(grouped_text(rows_.size()), " of ", total), ui::theme().quiet,
                    ui::Style::small);
    }
    if (rows_.empty()) {
      return ui::placeholder(ui::Icon::search, "No node matches",
                             "Every word must match. Narrow one with name:, type:, attr:, dtype: or shape:.");
    }
    draw_table();
  }

 private:
  const Node& node_at(std::size_t row) const { return workspace_.model.nodes()[rows_[row]]; }

  ValueId output_of(const Node& node) const {
    return node.outputs.empty() ? ValueId{} : workspace_.model[node.outputs][0].value;
  }

  std::string_view key_of(const Node& node, std::size_t column) const {
    const Model& model = workspace_.model;
    if (column != dtype_column) return model[column == name_column ? node.id : node.type];
    return output_of(node) ? name_of(model[output_of(node)].dtype) : "";
  }

  std::optional<Dims> shape_of(const Node& node) const {
    const Model& model = workspace_.model;
    const ValueId output = output_of(node);
    return output && model[output].has_rank ? std::optional(model[model[output].shape]) : std::nullopt;
  }

  void draw_table() {
    const ui::TableEvents events = ui::table({
        .name = "nodes",
        .columns = {{"Name", 3}, {"Type", 2.6F}, {"Element", 1.5F}, {"Shape", 2.3F, ui::Style::code}},
        .row_count = rows_.size(),
        .text_at =
            [&](std::size_t row, std::size_t column) {
              if (column != shape_column) return printable(key_of(node_at(row), column));
              return shape_of(node_at(row)).transform(shape_text).value_or("");
            },
        .is_selected = [&](std::size_t row) { return workspace_.view.selection().node.index == rows_[row]; },
        .mark_of = [&](std::size_t row) { return ui::theme().palette->color_of(node_at(row).category); },
        .order = &order_,
    });
    if (events.pressed_row) workspace_.view.go_to(NodeId{rows_[*events.pressed_row]});
    if (events.order_changed) sort();
  }

  void sort() {
    const auto nodes = workspace_.model.nodes();
    const auto size_of = [&](std::uint32_t node) { return shape_of(nodes[node]).and_then(known_element_count); };
    ui::sort_rows(rows_, order_, [&](std::uint32_t a, std::uint32_t b, std::size_t column) {
      return column == shape_column ? size_of(a) < size_of(b) : key_of(nodes[a], column) < key_of(nodes[b], column);
    });
  }

  void show_all() {
    rows_.resize(workspace_.model.nodes().size());
    std::iota(rows_.begin(), rows_.end(), 0U);
    sort();
  }

  void search() {
    searched_analysis_ = workspace_.analysis_number;
    workspace_.link.forget(ticket_);
    failure_.clear();
    if (trim(query_).empty()) return show_all();
    // Shape inference changes what there is to find, so the index has an edition.
    Message request = Message("find").set("query", query_).set("edition", searched_analysis_);
    ticket_ = workspace_.link.ask(Worker::search, std::move(request), [this](Message& reply) {
      if (reply.failed()) {
        failure_ = printable(reply.text("message"));
        return;
      }
      const Bytes& found = reply.buffers[0];
      rows_.resize(found.size() / sizeof(std::uint32_t));
      std::memcpy(rows_.data(), found.data(), found.size());
      sort();
    });
  }

  void go_to_next() {
    wants_next_ = false;
    if (rows_.empty()) return;
    const auto selected = std::ranges::find(rows_, workspace_.view.selection().node.index);
    const bool starts_over = selected == rows_.end() || selected + 1 == rows_.end();
    workspace_.view.go_to(NodeId{starts_over ? rows_.front() : *(selected + 1)});
  }

  std::string query_;
  std::string failure_;
  std::vector<std::uint32_t> rows_;  // Node indices.
  ui::TableOrder order_;
  Link::Ticket ticket_ = 0;
  std::uint32_t searched_analysis_ = 0;
  bool wants_next_ = false;
};

}  // namespace

std::unique_ptr<Panel> make_nodes_panel(Workspace& workspace) { return std::make_unique<NodesPanel>(workspace); }

}  // namespace tl
