#include "core/model.h"

#include <algorithm>
#include <array>
#include <functional>
#include <unordered_set>
#include <utility>

#include "core/error.h"
#include "core/flat_bytes.h"
#include "core/limits.h"

namespace tl {

TensorType Model::type_of(ValueId value) const {
  const Value& record = (*this)[value];
  if (!record.has_rank) return {record.dtype, std::nullopt};
  const Dims dims = (*this)[record.shape];
  return {record.dtype, Shape(dims.begin(), dims.end())};
}

NodeId Model::find_node(std::string_view id) const {
  const auto found = std::ranges::find(nodes(), id, [&](const Node& node) { return (*this)[node.id]; });
  return found == nodes().end() ? NodeId{} : NodeId{static_cast<std::uint32_t>(found - nodes().begin())};
}

Text Model::add_text(std::string_view text) {
  const std::vector<char>& characters = array<char>();
  // Text that is already ours would move while it is copied, and need not be.
  const std::less<> before;
  if (!text.empty() && !before(text.data(), characters.data()) &&
      before(text.data(), characters.data() + characters.size())) {
    return {static_cast<std::uint32_t>(text.data() - characters.data()), static_cast<std::uint32_t>(text.size())};
  }
  return append_to(array<char>(), std::span(text));
}

void Model::report(Severity severity, NodeId node, std::string_view message) {
  add(Diagnostic{.severity = severity, .node = node, .message = add_text(message)});
}

void Model::drop_repeated_diagnostics() {
  std::unordered_set<std::string> seen;
  std::erase_if(array<Diagnostic>(), [&](const Diagnostic& item) {
    return !seen.insert(concat(name_of(item.severity), item.node.index, " ", (*this)[item.message])).second;
  });
}

void Model::set_shape(Value& value, Dims dims) {
  if (dims.size() > limits::rank) fail_over_limit("a tensor has rank ", dims.size(), "; the limit is ", limits::rank);
  Shape shape(dims.begin(), dims.end());
  for (std::int64_t& dim : shape) dim = std::max(dim, unknown_dim);
  value.shape = add_range(shape);
  value.has_rank = true;
}

void Model::require_room(std::uint64_t count, std::size_t item_size, bool are_nodes) {
  if (are_nodes && count > limits::nodes) fail_over_limit("the model has more than ", counted(limits::nodes, "node"));
  if (count * item_size > limits::description_bytes) {
    fail_over_limit("the model's names, shapes or attributes take more than ",
                    byte_size_text(limits::description_bytes));
  }
}

Bytes Model::serialize() const {
  Bytes bytes;
  std::apply(
      [&](const auto&... arrays) {
        bytes.reserve((sizeof header + ... + (sizeof(std::uint32_t) + std::span(arrays).size_bytes())));
        flat::write(bytes, header);
        (flat::write(bytes, arrays), ...);
      },
      arrays_);
  return bytes;
}

Model Model::deserialize(std::span<const std::byte> bytes) {
  Model model;
  flat::read(bytes, model.header);
  std::apply([&](auto&... arrays) { (flat::read(bytes, arrays), ...); }, model.arrays_);
  return model;
}

std::string_view name_of(Severity severity) {
  constexpr std::array names{"error", "warning", "note"};
  return names[std::to_underlying(severity)];
}

}  // namespace tl
