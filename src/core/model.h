// A model file as its author wrote it, in flat arrays, so that it crosses from a worker as one buffer.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/attribute.h"
#include "core/model_records.h"
#include "core/shape.h"
#include "core/tensor.h"

namespace tl {

// Adding to a model may move what it holds: keep ids and ranges across an add, not references, spans or views.
class Model {
 public:
  ModelHeader header;

  std::string_view operator[](Text text) const { return {array<char>().data() + text.first, text.count}; }
  Attributes operator[](PackedAttributes packed) const { return unpack_attributes((*this)[packed.bytes]); }
  template <class T>
  std::span<const T> operator[](Range<T> range) const {
    return std::span(array<T>()).subspan(range.first, range.count);
  }
  template <class T>
  const T& operator[](Id<T> id) const {
    return array<T>()[id.index];
  }
  template <class T>
  T& operator[](Id<T> id) {
    return array<T>()[id.index];
  }

  // The entry graph comes first. A model that is only listings has none.
  std::span<const Graph> graphs() const { return array<Graph>(); }
  std::span<const Node> nodes() const { return array<Node>(); }
  std::span<const Value> values() const { return array<Value>(); }
  std::span<const Group> groups() const { return array<Group>(); }
  std::span<const Listing> listings() const { return array<Listing>(); }
  std::span<const ModelFile> files() const { return array<ModelFile>(); }
  std::span<const Diagnostic> diagnostics() const { return array<Diagnostic>(); }

  TensorType type_of(ValueId value) const;
  // None if no node has that id. Takes time in proportion to the model.
  NodeId find_node(std::string_view id) const;

  Text add_text(std::string_view text);
  PackedAttributes add_attributes(const Attributes& attributes) { return {add_text(pack_attributes(attributes))}; }
  template <class T>
  Id<T> add(const T& record) {
    return {append_to(array<T>(), std::span(&record, 1)).first};
  }
  template <class T>
  Range<T> add_range(const std::vector<T>& items) {
    return append_to(array<T>(), std::span(items));
  }
  void report(Severity severity, NodeId node, std::string_view message);
  // Keeps the first of diagnostics that say the same of the same node.
  void drop_repeated_diagnostics();
  // Negative dimensions become unknown_dim. Throws `over_limit` past limits::rank.
  void set_shape(Value& value, Dims dims);

  // Gives every node and value its id. Call it once, when all are added.
  void finish();

  // For another instance of this same build. It is not a file format.
  Bytes serialize() const;
  static Model deserialize(std::span<const std::byte> bytes);

 private:
  template <class T>
  const std::vector<T>& array() const {
    return std::get<std::vector<T>>(arrays_);
  }
  template <class T>
  std::vector<T>& array() {
    return std::get<std::vector<T>>(arrays_);
  }

  template <class T>
  static Range<T> append_to(std::vector<T>& array, std::span<const T> items) {
    require_room(array.size() + items.size(), sizeof(T), std::is_same_v<T, Node>);
    const Range<T> range{static_cast<std::uint32_t>(array.size()), static_cast<std::uint32_t>(items.size())};
    array.insert(array.end(), items.begin(), items.end());
    return range;
  }
  static void require_room(std::uint64_t count, std::size_t item_size, bool are_nodes);

  template <class... T>
  using Arrays = std::tuple<std::vector<T>...>;
  Arrays<char, std::int64_t, double, Text, PackedAttributes, ValueId, NodeId, GraphId, Port, Value, Node, Graph, Group,
         Listing, ModelFile, Diagnostic>
      arrays_;
};

// "error", "warning", "note"
std::string_view name_of(Severity severity);

}  // namespace tl
