#include "formats/quant_info/annotate.h"

#include <algorithm>
#include <cctype>
#include <unordered_map>
#include <utility>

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

// "Net__Net_Conv2d_conv1__input_3" is "Net::input.3" in the settings, and "Net__Net_1256" is "Net::1256".
std::string without_scopes(std::string_view name) {
  const std::size_t first = name.find("__");
  if (first == std::string_view::npos) return std::string(name);
  const std::string_view network = name.substr(0, first);
  std::string_view tail = name.substr(name.rfind("__") + 2);
  if (name.rfind("__") == first && tail.starts_with(concat(network, '_'))) tail.remove_prefix(network.size() + 1);
  return concat(network, "__", tail);
}

class NodeFinder {
 public:
  explicit NodeFinder(const Model& model) {
    for (std::uint32_t index = 0; index < model.nodes().size(); ++index) {
      const Node& node = model.nodes()[index];
      add(without_history(model[node.name]), {index});
      for (const Port& port : model[node.outputs]) {
        if (port.value) add(without_history(model[model[port.value].name]), {index});
      }
    }
  }

  NodeId find(const std::string& name) const {
    for (const auto* names : {&by_name_, &by_short_name_}) {
      if (const auto found = names->find(name); found != names->end()) return found->second;
    }
    return {};
  }

 private:
  void add(std::string_view name, NodeId node) {
    const std::string exported = exported_name(name);
    by_name_.try_emplace(exported, node);
    // A short name that two full ones share names neither.
    const auto [entry, is_new] = by_short_name_.try_emplace(without_scopes(exported), node);
    if (!is_new && entry->second != by_name_[exported]) entry->second = {};
  }

  std::unordered_map<std::string, NodeId> by_name_;
  std::unordered_map<std::string, NodeId> by_short_name_;
};

void attach(const Attributes& row, NodeId node, Model& model) {
  Attributes annotations = model[model[node].annotations];
  std::erase_if(annotations, [](const Attribute& annotation) { return annotation.name == "quant_info"; });
  annotations.push_back({"quant_info", Literal::of_map(row)});
  model[node].annotations = model.add_attributes(annotations);
}

void compare(const Attributes& row, NodeId quantizer, Model& model) {
  const Attributes attributes = model[model[quantizer].attributes];
  for (const std::string_view key : {"bit_width", "fix_point"}) {
    const Literal* own = find_attribute(attributes, key);
    const Literal* noted = find_attribute(row, key);
    if (own == nullptr || noted == nullptr || *own == *noted) continue;
    model.report(
        Severity::warning, quantizer,
        concat("its ", key, " is ", literal_text(*own), ", but the quantisation settings say ", literal_text(*noted)));
  }
}

}  // namespace

void annotate(const Model& settings, Model& model) {
  const Listing& listing = settings.listings().front();
  const NodeFinder finder(model);
  std::vector<PackedAttributes> rows;
  std::size_t missed = 0;
  for (const PackedAttributes packed : settings[listing.rows]) {
    Attributes row = settings[packed];
    const std::string name = exported_name(find_attribute(row, "name")->text);
    const bool is_input = find_attribute(row, "kind")->text == "input";
    const NodeId quantizer = finder.find(concat(name, is_input ? input_suffix : output_suffix));
    const NodeId subject = is_input && quantizer ? NodeId{} : finder.find(name);
    if (subject) attach(row, subject, model);
    if (quantizer) attach(row, quantizer, model);
    // Further pairs are for further operands, which the name does not tell apart.
    if (quantizer && find_attribute(row, "position") == nullptr) compare(row, quantizer, model);
    if (const NodeId node = subject ? subject : quantizer) {
      row.push_back({"node", Literal::of_string(model[model[node].id])});
    } else {
      ++missed;
    }
    rows.push_back(model.add_attributes(row));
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
