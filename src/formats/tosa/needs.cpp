#include "formats/tosa/needs.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "formats/format.h"
#include "formats/tosa/edition.h"
#include "formats/tosa/elements.h"
#include "formats/tosa/signatures.h"

namespace tl::tosa {
namespace {

namespace level_8k {
constexpr std::int64_t rank = 6, kernel = 8192, stride = 8192, scale = 256, nesting = 6, tensor_list = 64;
constexpr std::int64_t tensor_bytes = (std::int64_t{1} << 32U) - 1;
}  // namespace level_8k

using TypeExtension = std::pair<DType, std::string_view>;
constexpr auto type_extensions = std::to_array<TypeExtension>({
    {DType::int4, "EXT-INT4"},
    {DType::int48, "EXT-INT16"},
    {DType::int64, "EXT-INT64"},
    {DType::bfloat16, "EXT-BF16"},
    {DType::float8_e4m3fn, "EXT-FP8E4M3"},
    {DType::float8_e5m2, "EXT-FP8E5M2"},
    {DType::float8_e8m0fnu, "EXT-MX-COMMON"},
    {DType::float6_e2m3fn, "EXT-MX-FP6E2M3"},
    {DType::float6_e3m2fn, "EXT-MX-FP6E3M2"},
    {DType::float4_e2m1fn, "EXT-MX-FP4E2M1"},
    {DType::mxint8, "EXT-MX-INT8"},
});

std::vector<std::string_view> names_of(const std::vector<Need>& needs) {
  std::vector<std::string_view> names;
  names.reserve(needs.size());
  for (const Need& need : needs) names.push_back(need.name);
  std::ranges::sort(names);
  return names;
}

class Survey {
 public:
  explicit Survey(const Document& document) : document_(document), model_(document.model), signatures_(document) {}

  Needs run() {
    for (std::uint32_t index = 0; index < model_.nodes().size(); ++index) {
      id_ = {index};
      const Node& node = model_[id_];
      std::vector<Port> ports(std::from_range, model_[node.inputs]);
      ports.append_range(model_[node.outputs]);
      const Attributes attributes = model_[node.attributes];
      note_features(node, ports, attributes);
      measure_tensors(node, ports);
      measure_windows(node, attributes);
      if (model_[node.type] == "RESIZE") measure_scale(node, attributes);
    }
    measure_nesting();
    if (std::ranges::contains(needs_.profiles, "MI", &Need::name)) {
      std::erase_if(needs_.profiles, [](const Need& need) { return need.name == "BI"; });  // MI includes it.
    }
    return std::move(needs_);
  }

 private:
  void add(std::vector<Need>& needs, std::string_view name) const {
    if (!std::ranges::contains(needs, name, &Need::name)) needs.push_back({std::string(name), id_});
  }

  void note_features(const Node& node, std::span<const Port> ports, const Attributes& attributes) {
    const bool has_reals =
        std::ranges::any_of(ports, [&](const Port& port) { return is_real(model_[port.value].dtype); });
    if (is_before_1_0(model_[node.version])) {
      add(needs_.profiles, has_reals ? "MI" : "BI");
      return;
    }
    const OperatorDefinition* definition = document_.definition_of(node);
    if (definition == nullptr) return;
    const TypeVerdict& verdict = signatures_.judge(node);
    if (has_reals) add(needs_.profiles, "PRO-FP");
    if (!has_reals && verdict.remark != "either" && find_attribute(definition->facts, "types") != nullptr) {
      add(needs_.profiles, "PRO-INT");
    }
    if (verdict.remark.starts_with("EXT-")) add(needs_.extensions, verdict.remark);
    if (const Literal* extension = find_attribute(definition->facts, "extension"))
      add(needs_.extensions, extension->text);
    for (const Port& port : ports) {
      const Value& value = model_[port.value];
      const auto found = std::ranges::find(type_extensions, value.dtype, &TypeExtension::first);
      if (found != type_extensions.end() && !is_shape(port)) add(needs_.extensions, found->second);
      if (value.is_state) add(needs_.extensions, "EXT-VARIABLE");
    }
    for (const std::size_t input : verdict.fixed_inputs) {
      if (!model_[ports[input].value].is_constant && !is_shape(ports[input])) add(needs_.extensions, "EXT-DYNAMIC");
    }
    if (const Literal* rounding = find_attribute(attributes, "rounding_mode")) {
      if (rounding->text == "DOUBLE_ROUND") add(needs_.extensions, "EXT-DOUBLEROUND");
      if (rounding->text == "INEXACT_ROUND") add(needs_.extensions, "EXT-INEXACTROUND");
    }
  }

  bool is_shape(const Port& port) const { return tosa_type_of(model_, port.value) == shape_type; }

  void limit(std::string_view what, std::int64_t amount, std::int64_t most) {
    if (amount <= most || !needs_.beyond_level_8k.name.empty()) return;
    needs_.beyond_level_8k = {concat(what, " is ", amount, ", above ", most), id_};
  }

  void measure_tensors(const Node& node, std::span<const Port> ports) {
    const std::int64_t conditions = model_[node.type] == "COND_IF" ? 1 : 0;
    limit("the length of a tensor list", std::max<std::int64_t>(node.inputs.count - conditions, node.outputs.count),
          level_8k::tensor_list);
    for (const Port& port : ports) {
      const Value& value = model_[port.value];
      limit("a rank", value.shape.count, level_8k::rank);
      const std::int64_t size = std::max(bits_of(value.dtype) / 8, 1);
      limit("a number of elements", known_element_count(model_[value.shape]).value_or(0),
            level_8k::tensor_bytes / size);
    }
  }

  void measure_windows(const Node& node, const Attributes& attributes) {
    for (const Attribute& attribute : attributes) {
      const bool is_stride = attribute.name == "stride";
      if (!is_stride && attribute.name != "kernel" && attribute.name != "pad" && attribute.name != "out_pad") continue;
      for (const Literal& item : attribute.value.items) {
        limit(attribute.name, item.integer, is_stride ? level_8k::stride : level_8k::kernel);
      }
    }
    // The kernel of a convolution is the middle of its weights' shape; that of a transform is its image.
    const std::string_view type = model_[node.type];
    const bool is_transform = type.ends_with("FFT2D");
    const std::size_t operand = is_transform ? 0 : 1;
    if ((!is_transform && !type.ends_with("CONV2D") && type != "CONV3D") || node.inputs.count <= operand) return;
    const Dims dims = model_[model_[model_[node.inputs][operand].value].shape];
    const std::size_t first = type == "DEPTHWISE_CONV2D" ? 0 : 1;
    const Literal* dilation = find_attribute(attributes, "dilation");
    for (std::size_t axis = 0; axis < (type == "CONV3D" ? 3U : 2U) && first + axis < dims.size(); ++axis) {
      const std::int64_t gap = dilation != nullptr && axis < dilation->items.size() ? dilation->items[axis].integer : 1;
      limit("a dilated kernel", dims[first + axis] * gap, level_8k::kernel);
    }
  }

  void measure_scale(const Node& node, const Attributes& attributes) {
    std::vector<std::int64_t> scale;
    if (node.inputs.count > 1) {
      const ValueId value = model_[node.inputs][1].value;
      if (!model_[value].is_constant || known_element_count(model_[model_[value].shape]) != 4) return;
      try {
        scale = document_.format->read_constant(document_, value).to_integers();
      } catch (const Error&) {
        return;  // The check of constants reports it.
      }
    } else if (const Literal* stated = find_attribute(attributes, "scale")) {
      for (const Literal& item : stated->items) scale.push_back(item.integer);
    }
    for (std::size_t at = 0; at + 1 < scale.size(); at += 2) {
      if (scale[at + 1] > 0) limit("a scale", scale[at] / scale[at + 1], level_8k::scale);
    }
  }

  void measure_nesting() {
    std::vector<GraphId> level{GraphId{0}};
    for (std::int64_t depth = 1; !level.empty() && needs_.beyond_level_8k.name.empty(); ++depth) {
      std::vector<GraphId> inner;
      for (const GraphId graph : level) {
        for (const NodeId node : model_[model_[graph].nodes]) {
          if (model_[node].subgraphs.empty()) continue;
          id_ = node;
          limit("the nesting of control flow", depth, level_8k::nesting);
          inner.append_range(model_[model_[node].subgraphs]);
        }
      }
      std::ranges::sort(inner);
      level.assign(inner.begin(), std::ranges::unique(inner).begin());
    }
  }

  const Document& document_;
  const Model& model_;
  Signatures signatures_;
  NodeId id_;
  Needs needs_;
};

}  // namespace

Needs needs_of(const Document& document) { return Survey(document).run(); }

Attributes summary_of(const Needs& needs) {
  const std::string profiles = needs.profiles.empty() ? "PRO-INT or PRO-FP" : join(names_of(needs.profiles), ", ");
  Attributes summary{{"profiles", Literal::of_string(profiles)}};
  if (!needs.extensions.empty())
    summary.push_back({"extensions", Literal::of_string(join(names_of(needs.extensions), ", "))});
  summary.push_back({"level", Literal::of_string(needs.beyond_level_8k.name.empty() ? "8K" : "none")});
  return summary;
}

void report_needs(const Needs& needs, Model& model) {
  if (needs.profiles.empty()) model.report(Severity::note, {}, "the graph needs either profile, PRO-INT or PRO-FP");
  for (const auto& [name, node] : needs.profiles)
    model.report(Severity::note, node, "the graph needs the profile " + name);
  for (const auto& [name, node] : needs.extensions) {
    model.report(Severity::note, node, "the graph needs the extension " + name);
  }
  const auto& [excess, node] = needs.beyond_level_8k;
  model.report(
      Severity::note, node,
      excess.empty() ? "the graph fits level 8K" : "the graph is beyond level 8K and needs level none: " + excess);
}

}  // namespace tl::tosa
