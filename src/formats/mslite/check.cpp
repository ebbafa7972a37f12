#include "formats/mslite/check.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "formats/mslite/encodings.h"

namespace tl::mslite {
namespace {

// Opening a file checks it, and a few compressed bytes can stand for billions of elements.
constexpr std::int64_t most_elements_decoded = 4'000'000;

void check_value(Document& document, ValueId value, NodeId node, std::int64_t& elements_left) {
  Model& model = document.model;
  const Value& record = model[value];
  const auto scales = model[record.quantization.scales];
  const auto stray = std::ranges::find_if(scales, [](double scale) { return !std::isfinite(scale) || scale < 0; });
  if (stray != scales.end()) model.report(Severity::error, node, concat(model[record.id], " has the scale ", *stray));

  if (record.constant.encoding == 0 || !document.sources[record.constant.source]) return;
  const std::int64_t elements = known_element_count(model[record.shape]).value_or(0);
  if (elements > elements_left) return;
  elements_left -= elements;
  try {
    read_encoded(document, value);
  } catch (const Error& error) {
    model.report(error.kind() == ErrorKind::invalid ? Severity::error : Severity::note, node, error.cause());
  }
}

void check_fused_activation(Model& model, NodeId id) {
  const Node& node = model[id];
  const std::string_view type = model[node.type];
  const bool fuses_none = type == "SubFusion" || type == "DivFusion";
  if (!fuses_none && node.category != Category::convolution && node.category != Category::pooling) return;
  const Attributes attributes = model[node.attributes];
  for (const std::string_view name : {"activation_type", "activationType"}) {
    const Literal* activation = find_attribute(attributes, name);
    if (activation == nullptr || activation->kind != Literal::Kind::symbol) continue;
    const bool clamps = activation->text == "RELU" || activation->text == "RELU6";
    if (activation->text == "NO_ACTIVATION" || (clamps && !fuses_none)) continue;
    model.report(Severity::warning, id,
                 concat("MindSpore Lite's own runtime would leave out its fused activation ", activation->text));
  }
}

void check_bound_arguments(Model& model, NodeId id) {
  const Node& node = model[id];
  if (model[node.type] != "PartialFusion" || node.subgraphs.empty()) return;
  const Graph& callee = model[model[node.subgraphs][0]];
  if (node.inputs.count <= callee.inputs.count) return;
  model.report(Severity::error, id,
               concat("it binds ", counted(node.inputs.count, "argument"), ", but its subgraph has ",
                      counted(callee.inputs.count, "input")));
}

}  // namespace

void check_model(Document& document) {
  Model& model = document.model;
  std::int64_t elements_left = most_elements_decoded;
  std::vector<bool> is_checked(model.values().size());
  for (std::uint32_t index = 0; index < model.nodes().size(); ++index) {
    const NodeId node{index};
    check_fused_activation(model, node);
    check_bound_arguments(model, node);
    for (const Range<Port> ports : {model[node].inputs, model[node].outputs}) {
      for (const Port& port : model[ports]) {
        if (!port.value || is_checked[port.value.index]) continue;
        is_checked[port.value.index] = true;
        check_value(document, port.value, node, elements_left);
      }
    }
  }
}

}  // namespace tl::mslite
