// Which device runs what, and the tensors that cross from one to another.
#include <algorithm>
#include <map>
#include <set>

#include "core/text.h"
#include "viewer/panels/panel.h"
#include "viewer/ui/containers.h"
#include "viewer/ui/table.h"

namespace tl {
namespace {

struct Crossing {
  ValueId value;
  NodeId producer;
  NodeId consumer;  // The first in its partition.
  std::optional<std::uint64_t> bytes;
};

std::optional<std::uint64_t> bytes_of(const Model& model, const Value& value) {
  const auto count = value.has_rank ? known_element_count(model[value.shape]) : std::nullopt;
  const std::uint64_t bits = bits_of(value.dtype);
  if (!count || bits == 0 || *count > INT64_MAX / 128) return std::nullopt;
  return (*count * bits + 7) / 8;
}

class PartitionsPanel final : public Panel {
 public:
  explicit PartitionsPanel(Workspace& workspace)
      : Panel(workspace, {"Devices", ui::Icon::partitions, 520}), partitions_(partitions_of(workspace.model)) {}

  bool is_available() const override { return !partitions_.empty(); }

  void draw() override {
    if (surveyed_analysis_ != workspace_.analysis_number) survey();
    ui::title("Devices");
    SceneOptions options = workspace_.view.options();
    const bool is_folded = options.folded_groups == partitions_;
    if (ui::button("Fold the partitions", {.icon = ui::Icon::fold, .is_on = is_folded})) {
      options.folded_groups = is_folded ? std::vector<GroupId>() : partitions_;
      workspace_.view.change(std::move(options));
    }
    for (const auto& [device, load] : loads_) {
      ui::property(
          {.name = printable(device),
           .value = concat(counted(load.operators, "operator"), " in ", counted(load.partitions, "partition"))});
    }
    ui::heading(concat("Boundaries: ", counted(crossings_.size(), "tensor"), ", ", byte_size_text(crossing_bytes_)));
    const ui::TableEvents events = ui::table({
        .name = "crossings",
        .columns = {{"Boundary", 2.2F},
                    {"From", 2},
                    {"To", 2},
                    {"Tensor", 3},
                    {"Bytes", 1.5F, ui::Style::body, ui::Align::right}},
        .row_count = crossings_.size(),
        .text_at = [&](std::size_t row, std::size_t column) { return printable(text_of(crossings_[row], column)); },
        .is_selected = [&](std::size_t row) { return workspace_.view.selection().value == crossings_[row].value; },
    });
    if (events.pressed_row) workspace_.view.go_to(crossings_[*events.pressed_row].value);
  }

 private:
  struct Load {
    std::size_t partitions = 0;
    std::size_t operators = 0;
  };

  std::string_view device_of(NodeId node) const {
    const Model& model = workspace_.model;
    const GroupId partition = partition_of(model, node);
    return partition ? model[model[partition].device] : "";
  }

  std::string text_of(const Crossing& crossing, std::size_t column) const {
    const Model& model = workspace_.model;
    switch (column) {
      case 0: return concat(device_of(crossing.producer), " → ", device_of(crossing.consumer));
      case 1: return std::string(model[model[crossing.producer].type]);
      case 2: return std::string(model[model[crossing.consumer].type]);
      case 3: return std::string(model[model[crossing.value].id]);
      default: return crossing.bytes ? byte_size_text(*crossing.bytes) : "unknown";
    }
  }

  void survey() {
    const Model& model = workspace_.model;
    surveyed_analysis_ = workspace_.analysis_number;
    loads_.clear();
    for (const GroupId partition : partitions_) ++loads_[std::string(model[model[partition].device])].partitions;
    std::vector<NodeId> producers(model.values().size());
    for (NodeId node{0}; node.index < model.nodes().size(); ++node.index) {
      if (device_of(node).empty() || model[node].role == NodeRole::constant) continue;
      ++loads_[std::string(device_of(node))].operators;
      for (const Port& port : model[model[node].outputs]) {
        if (port.value) producers[port.value.index] = node;
      }
    }
    find_crossings(producers);
  }

  void find_crossings(const std::vector<NodeId>& producers) {
    const Model& model = workspace_.model;
    crossings_.clear();
    crossing_bytes_ = 0;
    std::set<std::pair<ValueId, GroupId>> arrived;
    for (NodeId node{0}; node.index < model.nodes().size(); ++node.index) {
      for (const Port& port : model[model[node].inputs]) {
        const NodeId producer = port.value ? producers[port.value.index] : NodeId{};
        if (!producer || device_of(node).empty() || device_of(producer) == device_of(node)) continue;
        if (!arrived.emplace(port.value, partition_of(model, node)).second) continue;
        crossings_.push_back({port.value, producer, node, bytes_of(model, model[port.value])});
        crossing_bytes_ += crossings_.back().bytes.value_or(0);
      }
    }
  }

  std::vector<GroupId> partitions_;
  std::optional<std::uint32_t> surveyed_analysis_;
  std::map<std::string, Load> loads_;
  std::vector<Crossing> crossings_;
  std::uint64_t crossing_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Panel> make_partitions_panel(Workspace& workspace) {
  return std::make_unique<PartitionsPanel>(workspace);
}

}  // namespace tl
