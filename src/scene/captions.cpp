#include "scene/captions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <unordered_map>
#include <utility>

#include "core/text.h"
#include "layout/buckets.h"

namespace tl {
namespace {

constexpr std::size_t longest_title = 44;
constexpr std::size_t longest_label = 22;
constexpr std::size_t longest_line = 64;
constexpr std::size_t most_rows = 7;

// The end of a long name says more than its start.
std::string tail_of(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string(text);
  text.remove_prefix(text.size() - limit);
  while (!text.empty() && (static_cast<unsigned char>(text.front()) & 0xC0U) == 0x80U) text.remove_prefix(1);
  return concat("…", text);
}

// How much an operator says about a fold that holds it.
std::uint32_t weight_of(Category category) {
  switch (category) {
    case Category::convolution:
    case Category::matrix:
    case Category::recurrent:
    case Category::attention: return 1000;
    case Category::pooling:
    case Category::normalization:
    case Category::detection:
    case Category::control: return 30;
    case Category::shape:
    case Category::movement:
    case Category::quantization: return 1;
    default: return 4;
  }
}

// The function that an operator applies to its result, where an attribute names one.
std::string activation_in(const Attributes& attributes) {
  for (const auto& [name, value, is_default] : attributes) {
    const bool is_word = value.kind == Literal::Kind::symbol || value.kind == Literal::Kind::string;
    const bool names_function = contains_ignoring_case(name, "activation") || name == "nonlinear";
    const bool is_none = equal_ignoring_case(value.text, "none") || contains_ignoring_case(value.text, "no_act");
    if (is_word && names_function && !is_none && !is_default) return value.text;
  }
  return {};
}

using Wordings = std::unordered_map<std::string_view, Text>;

template <class Word>
Text worded_once(Wordings& wordings, std::string_view key, Word word) {
  const auto [entry, is_new] = wordings.try_emplace(key);
  if (is_new) entry->second = word();
  return entry->second;
}

class Captioner {
 public:
  Captioner(Scene& scene, const Model& model, const Outline& outline, const ConstantChains& chains,
            const ConstantTexts& constants)
      : scene_(scene),
        model_(model),
        outline_(outline),
        chains_(chains),
        constants_(constants),
        members_(scene.boxes.size() + 1, model.nodes().size(), [&](std::uint32_t node) {
          return std::min<std::size_t>(outline.box_by_node[node].index, scene.boxes.size());
        }) {}

  void write() {
    find_boundaries();
    for (std::uint32_t index = 0; index < scene_.boxes.size(); ++index) {
      Box& box = scene_.boxes[index];
      box.rows.first = static_cast<std::uint32_t>(scene_.rows.size());
      if (box.is_fold()) {
        caption_fold(box, index);
      } else if (box.kind == BoxKind::operation) {
        caption_operation(box);
      } else {
        caption_value(box);
      }
      end_rows(box);
    }
    for (Edge& edge : scene_.edges) caption_edge(edge);
    for (const Diagnostic& diagnostic : model_.diagnostics()) {
      const BoxId box = scene_.box_of(diagnostic.node);
      if (box && diagnostic.severity == Severity::error) scene_.boxes[box.index].has_error = true;
    }
  }

 private:
  // A wire between two devices, as one of its two boxes sees it.
  struct Crossing {
    BoxId box;
    bool is_leaving = false;
    ValueId value;
    std::uint32_t wire = 0;

    auto operator<=>(const Crossing&) const = default;
  };

  Text keep(std::string_view text) {
    const Text kept{static_cast<std::uint32_t>(scene_.text.size()), static_cast<std::uint32_t>(text.size())};
    scene_.text.insert(scene_.text.end(), text.begin(), text.end());
    return kept;
  }
  Text show(std::string_view text, std::size_t limit) { return keep(printable(shortened(text, limit))); }
  Text show_tail(std::string_view text, std::size_t limit) { return keep(printable(tail_of(text, limit))); }

  std::string_view device_of(NodeId node) const {
    const GroupId partition = node ? partition_of(model_, node) : GroupId{};
    return partition ? model_[model_[partition].device] : std::string_view();
  }

  Text show_once(Wordings& wordings, std::string_view text, std::size_t limit) {
    return worded_once(wordings, text, [&] { return show(text, limit); });
  }

  Text shape_of(ValueId value) {
    if (!model_[value].has_rank) return {};
    const Dims dims = model_[model_[value].shape];
    return worded_once(shapes_, as_text(std::as_bytes(dims)), [&] { return show(shape_text(dims), longest_title); });
  }

  // Beside the name of an operand, a lone number would read as its value.
  Text extent_of(ValueId value) {
    const auto known = constants_.find(chains_.is_as_stored(value) ? chains_.stored_constant(value) : value);
    if (known != constants_.end()) {
      return show(concat("= ", known->second), longest_label);
    }
    const Dims dims = model_[model_[value].shape];
    if (dims.size() != 1 || !is_static(dims)) return shape_of(value);
    return worded_once(extents_, as_text(std::as_bytes(dims)), [&] { return keep(counted(dims[0], "value")); });
  }

  std::string bytes_of(ValueId id) const {
    const Value& value = model_[id];
    const auto count = value.has_rank ? known_element_count(model_[value.shape]) : std::nullopt;
    const double bytes = std::ceil(static_cast<double>(count.value_or(0)) * bits_of(value.dtype) / 8);
    return bytes > 0 && bytes < 1e18 ? byte_size_text(static_cast<std::uint64_t>(bytes)) : std::string();
  }

  void find_boundaries() {
    if (model_.groups().empty()) return;
    for (std::uint32_t index = 0; index < outline_.wires.size(); ++index) {
      const Outline::Wire& wire = outline_.wires[index];
      const std::string_view from = device_of(wire.producer);
      const std::string_view to = device_of(wire.consumer);
      if (from.empty() || to.empty() || from == to) continue;
      crossings_.push_back({wire.source, true, wire.value, index});
      crossings_.push_back({wire.target, false, wire.value, index});
    }
    std::ranges::sort(crossings_);
    const auto same = [](const Crossing& a, const Crossing& b) { return a.box == b.box && a.value == b.value; };
    crossings_.erase(std::unique(crossings_.begin(), crossings_.end(), same), crossings_.end());
  }

  void caption_operation(Box& box) {
    const Node& node = model_[box.node];
    box.category = node.category;
    box.title = show_once(titles_, model_[node.type], longest_title);
    if (node.group) box.tag = show_once(labels_, device_of(box.node), longest_label);
    std::size_t position = 0;
    for (const Port& port : model_[node.inputs]) {
      if (const ValueId stored = port.value ? chains_.stored_constant(port.value) : ValueId{}) {
        const Text extent = model_[port.value].has_rank ? extent_of(port.value) : shape_of(stored);
        const bool is_named = !port.name.empty() && !parse_integer(model_[port.name]);
        const Text label =
            is_named ? show_once(labels_, model_[port.name], longest_label) : keep(concat("input ", position));
        scene_.rows.push_back({label, extent, stored});
      }
      ++position;
    }
    const Text activation = worded_once(activations_, model_[node.attributes.bytes],
                                        [&] { return show(activation_in(model_[node.attributes]), longest_label); });
    if (!activation.empty()) scene_.rows.push_back({show_once(labels_, "activation", longest_label), activation});
    for (const GraphId graph : model_[node.subgraphs]) {
      const std::string_view name = model_[model_[graph].name];
      scene_.rows.push_back({name.empty() ? keep("subgraph") : show_tail(name, longest_label),
                             keep(counted(model_[graph].nodes.count, "node"))});
    }
  }

  void caption_value(Box& box) {
    box.category = box.kind == BoxKind::constant ? Category::constant : Category::interface;
    const Text name = !box.value                       ? model_[box.node].id
                      : model_[box.value].name.empty() ? model_[box.value].id
                                                       : model_[box.value].name;
    box.title = show_tail(model_[name], longest_title);
    if (box.kind == BoxKind::constant && box.value) {
      scene_.rows.push_back({keep(name_of(model_[box.value].dtype)), extent_of(box.value), box.value});
    }
  }

  void caption_fold(Box& box, std::uint32_t index) {
    std::array<std::uint64_t, std::to_underlying(Category::custom) + 1> weights{};
    std::uint64_t count = 0;
    for (const std::uint32_t member : members_[index]) {
      if (chains_.absorbs({member})) continue;
      const Category category = model_.nodes()[member].category;
      weights[std::to_underlying(category)] += weight_of(category);
      ++count;
    }
    box.category = static_cast<Category>(std::ranges::max_element(weights) - weights.begin());
    const std::string_view scope = outline_.units[index].scope;
    box.scope = keep(printable(scope));
    box.title = show_tail(box.group ? model_[model_[box.group].name] : scope, longest_title);
    if (box.group) box.tag = show(device_of(box.node), longest_label);
    scene_.rows.push_back({keep(counted(count, "operator"))});
    for (const Crossing& crossing : std::ranges::equal_range(crossings_, BoxId{index}, {}, &Crossing::box)) {
      const Outline::Wire& wire = outline_.wires[crossing.wire];
      const NodeId other = crossing.is_leaving ? wire.consumer : wire.producer;
      const std::string line =
          concat(crossing.is_leaving ? "to " : "from ", model_[model_[other].type], " on ", device_of(other));
      scene_.rows.push_back({show(line, longest_line), keep(bytes_of(wire.value))});
    }
  }

  void end_rows(Box& box) {
    const std::size_t count = scene_.rows.size() - box.rows.first;
    if (count > most_rows) {
      scene_.rows.resize(box.rows.first + most_rows);
      scene_.rows.back() = {keep(concat("and ", grouped_text(count - most_rows + 1), " more"))};
    }
    box.rows.count = static_cast<std::uint32_t>(std::min(count, most_rows));
  }

  void caption_edge(Edge& edge) {
    const auto found = std::ranges::lower_bound(crossings_, Crossing{edge.source, true, edge.value});
    edge.crosses_devices = found != crossings_.end() && found->box == edge.source && found->value == edge.value;
    const std::string bytes = edge.crosses_devices ? bytes_of(edge.value) : std::string();
    edge.label = shape_of(edge.value);
    if (!bytes.empty()) edge.label = keep(concat(scene_[edge.label], " · ", bytes));
  }

  Scene& scene_;
  const Model& model_;
  const Outline& outline_;
  const ConstantChains& chains_;
  const ConstantTexts& constants_;
  layout::Buckets members_;  // The nodes of each box.
  std::vector<Crossing> crossings_;
  // A large graph says the same few things over and over. Each is worded once; the keys are views of the model.
  Wordings titles_;
  Wordings labels_;
  Wordings activations_;
  Wordings shapes_;
  Wordings extents_;
};

}  // namespace

void write_captions(Scene& scene, const Model& model, const Outline& outline, const ConstantChains& chains,
                    const ConstantTexts& constants) {
  Captioner(scene, model, outline, chains, constants).write();
}

}  // namespace tl
