#include "formats/xmodel/nndct.h"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

#include "core/packing.h"
#include "core/text.h"

namespace tl::xmodel {
namespace {

using Kind = Literal::Kind;

// A longer constant is shown by its name; its elements are in the tensor view.
constexpr std::int64_t shown_elements = 16;

class ExportedNode {
 public:
  ExportedNode(const Document& document, const Node& node, const OperatorDefinition& origin)
      : document_(document), model_(document.model), node_(node), origin_(origin), stored_(model_[node.attributes]) {}

  // Two XIR operators are also what others than their NNDCT operator become.
  bool stands_for_origin() const {
    if (type() == "pool-fix") return literal_text(stored("type")) == "AVG";
    return type() != "matmul" || (stored("transpose_b").integer != 0 && dims_of(operand("input", 1)).size() == 2);
  }

  Attributes attributes() const {
    Attributes attributes{{"operator", Literal::of_string(origin_.name)}};
    for (const AttributeDefinition& wanted : origin_.attributes) {
      std::optional<Literal> value = from_operands(wanted.name);
      if (!value) value = from_attributes(wanted);
      if (value) {
        attributes.push_back({wanted.name, std::move(*value)});
      } else if (wanted.default_value) {
        attributes.push_back({wanted.name, *wanted.default_value, true});
      }
    }
    return attributes;
  }

 private:
  std::string_view type() const { return model_[node_.type]; }
  ValueId output() const { return model_[node_.outputs].front().value; }
  Dims dims_of(ValueId value) const { return value ? model_[model_[value].shape] : Dims{}; }

  Literal stored(std::string_view name) const {
    const Literal* value = find_attribute(stored_, name);
    return value != nullptr ? *value : Literal{};
  }

  ValueId operand(std::string_view name, int skipped = 0) const {
    for (const Port& port : model_[node_.inputs]) {
      if (model_[port.name] == name && skipped-- == 0) return port.value;
    }
    return {};
  }

  // Its elements if it is a short constant, and otherwise its name.
  std::optional<Literal> content_of(ValueId id) const {
    if (!id) return std::nullopt;
    const Value& value = model_[id];
    const Shape shape = model_.type_of(id).shape.value_or(Shape{});
    if (!value.is_constant || value.dtype == DType::unknown ||
        known_element_count(shape).value_or(shown_elements + 1) > shown_elements ||
        value.constant.length != packed_byte_size(value.dtype, shape)) {
      return Literal::of_string(model_[value.name]);
    }
    std::vector<Literal> items;
    for (const double element : unpack(value.dtype, shape, document_.read(value.constant)).to_reals()) {
      items.push_back(value.dtype == DType::float32 ? Literal::of_float32(static_cast<float>(element))
                                                    : Literal::of_float64(element));
    }
    return Literal::of_list(std::move(items));
  }

  std::optional<Literal> channels_of(ValueId value) const {
    return dims_of(value).empty() ? std::nullopt : std::optional(Literal::of_integer(dims_of(value).back()));
  }

  // What the export turned into operands and shapes.
  std::optional<Literal> from_operands(std::string_view name) const {
    const auto has = [&](std::string_view port) { return static_cast<bool>(operand(port)); };
    const bool is_batch_norm = origin_.name == "BatchNorm";
    if (name == "bias_term") return Literal::of_boolean(has("bias"));
    if (name == "in_dim")
      return type() == "inner-product" ? channels_of(operand("weights")) : channels_of(operand("input"));
    if (name == "out_dim") return channels_of(output());
    if (name == "center") return Literal::of_boolean(has("bias") || has("beta"));
    if (name == "scale" && is_batch_norm) return Literal::of_boolean(has("scale") || has("gamma"));
    if (name == "input" || name == "other") return content_of(operand("input", name == "other" ? 1 : 0));
    if (name == "data") return content_of(output());
    if (name == "shape" && has("shape")) return Literal::of_integers(dims_of(output()));
    if (name == "size" && has("size") && dims_of(output()).size() > 2) {
      return Literal::of_integers(dims_of(output()).subspan(1, 2));
    }
    return std::nullopt;
  }

  std::optional<Literal> from_attributes(const AttributeDefinition& wanted) const {
    const auto found = std::ranges::find_if(stored_, [&](const Attribute& attribute) {
      return attribute.name == wanted.name || std::ranges::contains(wanted.aliases, attribute.name);
    });
    if (found == stored_.end() || (found->is_default && wanted.default_value)) return std::nullopt;
    const Literal* numbers = find_attribute(origin_.facts, "numbers");
    const bool is_named_number = numbers != nullptr && found->value.kind == Kind::string;
    const Literal* number = is_named_number ? find_attribute(numbers->fields, found->value.text) : nullptr;
    return number != nullptr ? *number : found->value;
  }

  const Document& document_;
  const Model& model_;
  const Node& node_;
  const OperatorDefinition& origin_;
  Attributes stored_;
};

// NNDCT's Shape is exported as the whole shape, and then a slice that holds its axis.
void add_sliced_axes(const Model& model, std::vector<Attributes>& origins) {
  for (const Node& node : model.nodes()) {
    if (model[node.type] != "strided_slice" || node.inputs.empty()) continue;
    const std::uint32_t producer = model[node.inputs].front().value.index;
    if (producer >= origins.size() || model[model.nodes()[producer].type] != "shape") continue;
    const Attributes attributes = model[node.attributes];
    const Literal* begin = find_attribute(attributes, "begin");
    if (begin == nullptr || begin->items.size() != 1 || find_attribute(origins[producer], "axis") != nullptr) continue;
    origins[producer].push_back({"axis", begin->items.front()});
  }
}

}  // namespace

void annotate_nndct(Document& document) {
  const Catalog nndct = load_catalog("nndct");
  std::unordered_map<std::string_view, const OperatorDefinition*> origin_of;
  for (const OperatorDefinition& op : nndct.operators()) {
    const Literal* types = find_attribute(op.facts, "xir");
    if (types == nullptr) continue;
    for (const Literal& type : types->items) origin_of[type.text] = &op;
  }

  Model& model = document.model;
  std::vector<Attributes> origins(model.nodes().size());
  for (std::uint32_t index = 0; index < origins.size(); ++index) {
    const auto found = origin_of.find(model[model.nodes()[index].type]);
    if (found == origin_of.end()) continue;
    const ExportedNode node(document, model.nodes()[index], *found->second);
    if (node.stands_for_origin()) origins[index] = node.attributes();
  }
  add_sliced_axes(model, origins);
  for (std::uint32_t index = 0; index < origins.size(); ++index) {
    if (origins[index].empty()) continue;
    model[NodeId{index}].annotations = model.add_attributes({{"nndct", Literal::of_map(std::move(origins[index]))}});
  }
}

}  // namespace tl::xmodel
