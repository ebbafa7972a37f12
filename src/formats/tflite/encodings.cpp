#include "formats/tflite/encodings.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/packing.h"
#include "formats/string_block.h"

namespace tl::tflite {
namespace {

using flatbuffer::Table;
using Integers = std::vector<std::int64_t>;

Literal describe_array(const Table& array) {
  const std::string_view type = array.type_name();
  const DType dtype = type == "Uint8Vector" ? DType::uint8 : type == "Uint16Vector" ? DType::uint16 : DType::int32;
  return Literal::of_map({{"dtype", Literal::of_string(name_of(dtype))},
                          {"count", Literal::of_integer(array.count("values"))},
                          {"offset", Literal::of_unsigned(array.bytes("values").offset)}});
}

const Literal& field_of(const Literal& map, std::string_view name) { return *find_attribute(map.fields, name); }

Integers integers_of(const Literal& list) {
  Integers numbers;
  for (const Literal& item : list.items) numbers.push_back(item.integer);
  return numbers;
}

Integers read_array(const Document& document, const Literal& array) {
  const DType dtype = dtype_named(field_of(array, "dtype").text).value_or(DType::int32);
  const Shape shape{field_of(array, "count").integer};
  const auto offset = static_cast<std::uint64_t>(field_of(array, "offset").integer);
  return unpack(dtype, shape, document.read({.offset = offset, .length = packed_byte_size(dtype, shape)}))
      .to_integers();
}

// One step of the traversal: an axis of the grid of blocks, or an axis within a block.
struct Level {
  std::int64_t size = 0;
  std::int64_t stride = 0;  // In the dense tensor.
};

std::vector<Level> levels_of(const Literal& sparsity, const Shape& shape) {
  const Integers order = integers_of(field_of(sparsity, "traversal_order"));
  const Integers block_axes = integers_of(field_of(sparsity, "block_map"));
  const std::vector<Literal>& stored = field_of(sparsity, "levels").items;
  Integers sorted = order;
  std::ranges::sort(sorted);
  const bool is_permutation = std::ranges::adjacent_find(sorted) == sorted.end() &&
                              (sorted.empty() || (sorted.front() == 0 && sorted.back() == std::ssize(sorted) - 1));
  if (!is_permutation || order.size() != shape.size() + block_axes.size() || stored.size() != order.size() ||
      block_axes.size() > shape.size()) {
    fail_invalid("its traversal does not visit each axis once");
  }

  std::vector<Level> axes;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    axes.push_back({shape[axis], element_count(Dims(shape).subspan(axis + 1))});
  }
  for (const std::int64_t axis : block_axes) {
    const auto step = static_cast<std::size_t>(std::ranges::find(order, std::ssize(axes)) - order.begin());
    const std::int64_t size = field_of(stored[step], "dense_size").integer;
    if (axis < 0 || axis >= std::ssize(shape) || size <= 0 || axes[static_cast<std::size_t>(axis)].size % size != 0) {
      fail_invalid("blocks of ", size, " do not fit axis ", axis, " of ", shape_text(shape));
    }
    const Level whole = axes[static_cast<std::size_t>(axis)];
    axes[static_cast<std::size_t>(axis)] = {whole.size / size, whole.stride * size};
    axes.push_back({size, whole.stride});
  }
  std::vector<Level> levels;
  for (const std::int64_t axis : order) levels.push_back(axes[static_cast<std::size_t>(axis)]);
  return levels;
}

// The place in the dense tensor of each entry of a level, given those of the level above.
Integers places_below(const Integers& parents, Level level, const Integers& segments, const Integers& indices) {
  if (segments.size() <= parents.size()) fail_invalid("it has too few segments");
  Integers places;
  for (std::size_t parent = 0; parent < parents.size(); ++parent) {
    const std::int64_t count = segments[parent + 1] - segments[parent];
    if (segments[parent] != std::ssize(places) || count < 0 || count > level.size ||
        segments[parent + 1] > std::ssize(indices)) {
      fail_invalid("segment ", parent, " does not fit its indices");
    }
    while (std::ssize(places) < segments[parent + 1]) {
      const std::int64_t index = indices[places.size()];
      if (index < 0 || index >= level.size) fail_invalid("it has the index ", index, " on an axis of ", level.size);
      places.push_back(parents[parent] + (index * level.stride));
    }
  }
  return places;
}

Integers places_below(const Integers& parents, Level level) {
  Integers places;
  for (const std::int64_t parent : parents) {
    for (std::int64_t index = 0; index < level.size; ++index) places.push_back(parent + (index * level.stride));
  }
  return places;
}

Tensor read_sparse(const Document& document, const Value& value, const Shape& shape) {
  Tensor dense(value.dtype, shape);
  if (dense.size() == 0) return dense;
  const Attributes annotations = document.model[value.annotations];
  const Literal& sparsity = *find_attribute(annotations, sparsity_annotation);
  const std::vector<Level> levels = levels_of(sparsity, shape);
  Integers places{0};
  for (std::size_t step = 0; step < levels.size(); ++step) {
    const Literal& stored = field_of(sparsity, "levels").items[step];
    if (find_attribute(stored.fields, "segments") != nullptr) {
      places = places_below(places, levels[step], read_array(document, field_of(stored, "segments")),
                            read_array(document, field_of(stored, "indices")));
    } else if (std::cmp_greater(std::ssize(places) * levels[step].size,
                                document.model.files()[value.constant.source].size * 2)) {
      // Each entry takes a segment or an element, so a small file cannot make this list long.
      fail_invalid("its data is cut off");
    } else {
      places = places_below(places, levels[step]);
    }
  }
  const Tensor elements = unpack(value.dtype, {std::ssize(places)}, document.read(value.constant));
  const std::size_t size = element_size(value.dtype);
  for (std::size_t i = 0; i < places.size(); ++i) {
    std::ranges::copy(elements.bytes().subspan(i * size, size),
                      dense.bytes().subspan(static_cast<std::size_t>(places[i]) * size).begin());
  }
  return dense;
}

}  // namespace

Literal describe_sparsity(const Table& sparsity) {
  std::vector<Literal> levels;
  for (const Table& level : sparsity.tables("dim_metadata")) {
    Attributes fields{{"format", level.literal("format")}, {"dense_size", level.literal("dense_size")}};
    if (level.symbol("format") != "DENSE") {
      fields.push_back({"segments", describe_array(level.table("array_segments"))});
      fields.push_back({"indices", describe_array(level.table("array_indices"))});
    }
    levels.push_back(Literal::of_map(std::move(fields)));
  }
  return Literal::of_map({{"traversal_order", Literal::of_integers(sparsity.integers("traversal_order"))},
                          {"block_map", Literal::of_integers(sparsity.integers("block_map"))},
                          {"levels", Literal::of_list(std::move(levels))}});
}

Tensor read_encoded(const Document& document, ValueId id) {
  const Value& value = document.model[id];
  const Shape shape = document.model.type_of(id).shape.value_or(Shape{});
  const auto encoding = static_cast<Encoding>(value.constant.encoding);
  try {
    if (encoding == Encoding::strings) {
      return value.constant.length == 0 ? Tensor::of_strings(shape, {})
                                        : read_string_block(document.read(value.constant), shape);
    }
    if (element_size(value.dtype) == 0 || !value.type_name.empty())
      fail_unsupported("it is sparse, in a type that we read only dense");
    return read_sparse(document, value, shape);
  } catch (const Error& error) {
    fail(error.kind(), concat("the constant ", document.model[value.id], " cannot be read: ", error.cause()));
  }
}

}  // namespace tl::tflite
