#include <algorithm>

#include "analysis/checks.h"
#include "core/error.h"
#include "core/packing.h"

namespace tl {
namespace {

// Writers round the length of a constant up to a multiple of this, and may give an empty one a byte.
constexpr std::uint64_t padding_bytes = 8;

// For each value, the node that a finding about it selects: its producer, or else its first consumer.
std::vector<NodeId> nodes_of_values(const Model& model) {
  std::vector<NodeId> nodes(model.values().size());
  for (const auto side : {&Node::outputs, &Node::inputs}) {
    for (std::uint32_t index = 0; index < model.nodes().size(); ++index) {
      for (const Port& port : model[model.nodes()[index].*side]) {
        if (port.value && !nodes[port.value.index]) nodes[port.value.index] = {index};
      }
    }
  }
  return nodes;
}

void check_length(Model& model, ValueId id, NodeId node) {
  const Value& value = model[id];
  const TensorType type = model.type_of(id);
  if (value.constant.encoding != 0 || bits_of(type.dtype) == 0 || !type.is_static()) return;
  const std::string subject = concat("the constant ", model[value.id], " (", type_text(type), ")");
  const std::uint64_t length = value.constant.length;
  try {
    const std::uint64_t needed = packed_byte_size(type.dtype, *type.shape);
    const std::uint64_t padded = (needed + padding_bytes - 1) / padding_bytes * padding_bytes;
    if (length >= needed && length <= std::max(padded, padding_bytes)) return;
    model.report(length < needed ? Severity::error : Severity::warning, node,
                 concat(subject, " has ", length == 0 ? "no data" : counted(length, "byte"), ", but needs ",
                        counted(needed, "byte")));
  } catch (const Error&) {
    model.report(Severity::error, node, concat(subject, " has more elements than any file can hold"));
  }
}

void check_place(Model& model, const Value& value, NodeId node) {
  const Constant& place = value.constant;
  if (place.length == 0 || place.source >= model.files().size()) return;
  const ModelFile& file = model.files()[place.source];
  if (file.is_missing || (place.offset <= file.size && place.length <= file.size - place.offset)) return;
  model.report(Severity::error, node,
               concat("the constant ", model[value.id], " takes ", counted(place.length, "byte"), " at offset ",
                      place.offset, ", but ", model[file.name], " has only ", counted(file.size, "byte")));
}

void check_scales(Model& model, const Value& value, NodeId node) {
  const std::int64_t count = value.quantization.scales.count;
  const std::int32_t axis = value.quantization.axis;
  const Dims dims = model[value.shape];
  if (count <= 1 || axis < 0 || axis >= std::ssize(dims) || dims[axis] == unknown_dim || dims[axis] == count) return;
  model.report(Severity::warning, node,
               concat(model[value.id], " has ", count, " scales, but ", dims[axis], " positions along axis ", axis));
}

}  // namespace

void check_constants(Model& model) {
  const std::vector<NodeId> nodes = nodes_of_values(model);
  for (std::uint32_t index = 0; index < model.values().size(); ++index) {
    const Value& value = model.values()[index];
    check_scales(model, value, nodes[index]);
    if (!value.is_constant) continue;
    check_length(model, {index}, nodes[index]);
    check_place(model, value, nodes[index]);
  }
}

}  // namespace tl
