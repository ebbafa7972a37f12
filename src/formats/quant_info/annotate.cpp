#include "formats/quant_info/annotate.h"

#include <algorithm>
#include <cctype>
#include <optional>
#include <unordered_map>
#include <utility>

#include "core/graph_order.h"
#include "core/text.h"

namespace tl::quant_info {
namespace {

constexpr std::string_view output_suffix = "_fix";
constexpr std::string_view input_suffix = "_pre_fix";

// As the quantiser exports it.
std::string exported_name(std::string_view name) {
  std::string exported(name);
  std::ranges::replace_if(exported, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return exported;
}

// The compiler appends its passes to a name, in brackets.
std::string_view without_history(std::string_view name) { return name.substr(0, name.find('(')); }

// A row of the settings, with the `fix` node that it sets and the node whose result that rounds.
struct Entry {
  Attributes row;
  NodeId quantizer;
  NodeId subject;

  std::string_view text(std::string_view key) const { return find_attribute(row, key)->text; }
  NodeId node() const { return subject ? subject : quantizer; }
};

void join_by_name(std::vector<Entry>& entries, const Model& model) {
  std::unordered_map<std::string, NodeId> nodes;
  for (std::uint32_t index = 0; index < model.nodes().size(); ++index) {
    const Node& node = model.nodes()[index];
    nodes.try_emplace(exported_name(without_history(model[node.name])), index);
    for (const Port& port : model[node.outputs]) {
      if (port.value) nodes.try_emplace(exported_name(without_history(model[model[port.value].name])), index);
    }
  }
  for (Entry& entry : entries) {
    const std::string name = exported_name(entry.text("name"));
    const bool is_input = entry.text("kind") == "input";
    entry.quantizer = nodes[concat(name, is_input ? input_suffix : output_suffix)];
    if (!is_input || !entry.quantizer) entry.subject = nodes[name];
  }
}

// The first setting in which a row and a node differ, as a sentence.
std::optional<std::string> disagreement(const Attributes& row, const Attributes& attributes) {
  for (const std::string_view key : {"bit_width", "fix_point"}) {
    const Literal* own = find_attribute(attributes, key);
    const Literal* noted = find_attribute(row, key);
    if (own == nullptr || noted == nullptr || *own == *noted) continue;
    return concat("its ", key, " is ", literal_text(*own), ", but the quantisation settings say ",
                  literal_text(*noted));
  }
  return std::nullopt;
}

// Release 3.5 numbers the outputs in the settings, and not in the model. They are paired in order, but only if that
// uses up both sides and every pair agrees.
void join_by_order(std::vector<Entry>& entries, const Model& model) {
  std::vector<bool> is_taken(model.nodes().size());
  std::vector<Entry*> open;
  for (Entry& entry : entries) {
    if (entry.quantizer) is_taken[entry.quantizer.index] = true;
    if (!entry.node() && entry.text("kind") == "output" && entry.text("name").contains("::nndct_"))
      open.push_back(&entry);
  }
  std::vector<NodeId> quantizers = order_of(model, {0}).sorted;
  std::erase_if(quantizers, [&](NodeId node) { return is_taken[node.index] || model[model[node].type] != "fix"; });
  const auto agree = [&](const Entry* entry, NodeId node) {
    return !disagreement(entry->row, model[model[node].attributes]);
  };
  if (!std::ranges::equal(open, quantizers, agree)) return;
  for (std::size_t i = 0; i < open.size(); ++i) {
    open[i]->quantizer = quantizers[i];
    open[i]->row.push_back({"matched_by", Literal::of_string("order")});
  }
}

void attach(const Attributes& row, NodeId node, Model& model) {
  Attributes annotations = model[model[node].annotations];
  std::erase_if(annotations, [](const Attribute& annotation) { return annotation.name == "quant_info"; });
  annotations.push_back({"quant_info", Literal::of_map(row)});
  model[node].annotations = model.add_attributes(annotations);
}

}  // namespace

void annotate(const Model& settings, Model& model) {
  const Listing& listing = settings.listings().front();
  std::vector<Entry> entries;
  for (const PackedAttributes row : settings[listing.rows]) entries.push_back({settings[row]});
  join_by_name(entries, model);
  join_by_order(entries, model);

  std::vector<PackedAttributes> rows;
  std::size_t missed = 0;
  for (Entry& entry : entries) {
    if (entry.subject) attach(entry.row, entry.subject, model);
    if (entry.quantizer) attach(entry.row, entry.quantizer, model);
    // Several pairs are for several operands, which the name does not tell apart.
    if (entry.quantizer && find_attribute(entry.row, "position") == nullptr) {
      const auto finding = disagreement(entry.row, model[model[entry.quantizer].attributes]);
      if (finding) model.report(Severity::warning, entry.quantizer, *finding);
    }
    if (entry.node()) {
      entry.row.push_back({"node", Literal::of_string(model[model[entry.node()].id])});
    } else {
      ++missed;
    }
    rows.push_back(model.add_attributes(entry.row));
  }

  std::vector<Text> columns;
  for (const Text column : settings[listing.columns]) columns.push_back(model.add_text(settings[column]));
  columns.push_back(model.add_text("node"));
  model.add(Listing{.key = model.add_text(settings[listing.key]),
                    .title = model.add_text(settings[listing.title]),
                    .columns = model.add_range(columns),
                    .rows = model.add_range(rows)});
  if (missed == 0) return;
  model.report(missed == rows.size() ? Severity::warning : Severity::note, {},
               concat(missed, " of the ", rows.size(), " entries of ", settings[settings.files().front().name],
                      " name no node of this model"));
}

}  // namespace tl::quant_info
