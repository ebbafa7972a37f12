#include "formats/onnx/tensors.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/error.h"
#include "core/packing.h"
#include "formats/onnx/element_types.h"

namespace tl::onnx {
namespace {

using SourceOf = std::function<std::uint32_t(const std::string& location)>;

Constant place_of(Extent extent, Encoding encoding) {
  return {.offset = extent.offset, .length = extent.length, .encoding = std::to_underlying(encoding)};
}

std::uint64_t byte_count(std::string_view key, std::string_view text) {
  const std::optional<std::int64_t> count = parse_integer(text);
  if (!count || *count < 0) fail_invalid("the ", key, " of a tensor's external data is \"", shortened(text, 40), '"');
  return static_cast<std::uint64_t>(*count);
}

Constant external_place(FileWindow& window, const std::vector<Extent>& entries, const StoredTensor& tensor,
                        const SourceOf& source_of) {
  Constant place;
  std::string location;
  for (const Extent entry : entries) {
    const std::string key = text_field(window, entry, 1);
    const std::string value = text_field(window, entry, 2);
    if (key == "location") location = value;
    if (key == "offset") place.offset = byte_count(key, value);
    if (key == "length") place.length = byte_count(key, value);
  }
  if (place.length == 0) place.length = packed_byte_size(element_type(tensor.element_type), tensor.shape);
  place.source = source_of(location);
  return place;
}

void require_sizes(const StoredTensor& tensor) {
  if (!is_static(tensor.shape)) fail_invalid("the tensor ", tensor.name, " has a negative size");
}

StoredTensor locate(FileWindow& window, Extent message, const SourceOf& source_of) {
  StoredTensor tensor;
  std::vector<Extent> external;
  std::optional<Extent> raw;
  std::optional<Extent> packed_reals;
  std::uint64_t typed_fields = 0;
  bool is_external = false;
  for (Fields field(window, message); field.next();) {
    switch (field.number()) {
      case 1: field.append_integers(tensor.shape); break;
      case 2: tensor.element_type = field.integer(); break;
      case 8: tensor.name = field.text(); break;
      case 9: raw = field.extent(); break;
      case 13: external.push_back(field.extent()); break;
      case 14: is_external = field.integer() == 1; break;
      case 4:
      case 10:
        if (field.has_length()) packed_reals = field.extent();
        [[fallthrough]];
      case 5:
      case 6:
      case 7:
      case 11: ++typed_fields; break;
      default: break;
    }
  }
  require_sizes(tensor);
  if (is_external) {
    tensor.place = external_place(window, external, tensor, source_of);
  } else if (raw && (raw->length > 0 || typed_fields == 0)) {
    tensor.place = place_of(*raw, Encoding::dense);
  } else if (packed_reals && typed_fields == 1) {
    tensor.place = place_of(*packed_reals, Encoding::dense);
  } else if (typed_fields > 0) {
    tensor.place = place_of(message, Encoding::typed_fields);
  }
  return tensor;
}

struct SparseTensor {
  StoredTensor values;
  StoredTensor indices;
  Shape shape;
};

SparseTensor locate_sparse(FileWindow& window, Extent message, const SourceOf& source_of) {
  SparseTensor sparse;
  for (Fields field(window, message); field.next();) {
    if (field.number() == 1) sparse.values = locate(window, field.extent(), source_of);
    if (field.number() == 2) sparse.indices = locate(window, field.extent(), source_of);
    if (field.number() == 3) field.append_integers(sparse.shape);
  }
  return sparse;
}

// The fields of a message that hold elements of each kind.
struct ElementFields {
  std::vector<std::uint32_t> reals;
  std::vector<std::uint32_t> integers;
  std::vector<std::uint32_t> strings;
};

Tensor read_fields(FileWindow& window, Extent message, const ElementFields& numbers, DType dtype, const Shape& shape) {
  Bytes bytes;
  std::vector<std::int64_t> integers;
  std::vector<std::string> strings;
  for (Fields field(window, message); field.next();) {
    if (std::ranges::contains(numbers.reals, field.number())) field.append_fixed(bytes);
    if (std::ranges::contains(numbers.integers, field.number())) field.append_integers(integers);
    if (std::ranges::contains(numbers.strings, field.number())) strings.push_back(field.text());
  }
  if (dtype == DType::string) {
    if (std::ssize(strings) != element_count(shape))
      fail_invalid(shape_text(shape), " has ", strings.size(), " strings");
    return Tensor::of_strings(shape, std::move(strings));
  }
  // An integer holds the bits of one element, or of as many as fill a byte exactly.
  const std::size_t size = element_size(dtype);
  for (const std::int64_t& integer : integers)
    bytes.append_range(std::as_bytes(std::span(&integer, 1)).first(std::min(size, sizeof(integer))));
  if (bits_of(dtype) == 6) return {dtype, shape, std::move(bytes)};
  return unpack(dtype, shape, std::move(bytes));
}

// Indices are places in the flat tensor, or one row of coordinates for each value.
Tensor read_sparse(const Document& document, FileWindow& window, Extent message, DType dtype, const Shape& shape) {
  const SparseTensor sparse =
      locate_sparse(window, message, [&](const std::string& location) { return source_of(document.model, location); });
  if (dtype == DType::string) fail_unsupported("a sparse tensor of strings cannot be read");
  const Tensor values = read_tensor(document, dtype, sparse.values.shape, sparse.values.place);
  Tensor dense(dtype, shape);
  if (values.size() == 0) return dense;
  const Tensor indices =
      read_tensor(document, element_type(sparse.indices.element_type), sparse.indices.shape, sparse.indices.place);
  const Shape bounds = indices.shape().size() == 2 ? shape : Shape{element_count(shape)};
  if (indices.size() != values.size() * bounds.size()) {
    fail_invalid("a sparse tensor has ", counted(values.size(), "value"), ", but indices of ",
                 shape_text(indices.shape()));
  }
  const std::size_t size = element_size(dtype);
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::int64_t place = 0;
    for (std::size_t axis = 0; axis < bounds.size(); ++axis) {
      const std::int64_t index = indices.integer_at(i * bounds.size() + axis);
      if (index < 0 || index >= bounds[axis])
        fail_invalid("a sparse tensor of ", shape_text(shape), " has the index ", index);
      place = place * bounds[axis] + index;
    }
    std::ranges::copy(values.bytes().subspan(i * size, size), &dense.bytes()[static_cast<std::size_t>(place) * size]);
  }
  return dense;
}

}  // namespace

StoredTensor locate_tensor(FileWindow& window, Extent message, ExternalFiles& files) {
  return locate(window, message, [&](const std::string& location) { return files.source_of(location); });
}

StoredTensor locate_sparse_tensor(FileWindow& window, Extent message, ExternalFiles& files) {
  auto [tensor, indices, shape] =
      locate_sparse(window, message, [&](const std::string& location) { return files.source_of(location); });
  tensor.shape = std::move(shape);
  tensor.place = place_of(message, Encoding::sparse);
  require_sizes(tensor);
  return tensor;
}

Tensor read_tensor(const Document& document, DType dtype, const Shape& shape, const Constant& place) {
  if (dtype == DType::unknown) fail_unsupported("the element type of a tensor is not known");
  const auto encoding = static_cast<Encoding>(place.encoding);
  if (encoding == Encoding::dense && dtype != DType::string) return unpack(dtype, shape, document.read(place));
  FileWindow window(*document.sources.front());
  const Extent message = encoding == Encoding::dense ? Extent{} : Extent{place.offset, place.length};
  if (encoding == Encoding::sparse) return read_sparse(document, window, message, dtype, shape);
  const ElementFields numbers =
      encoding == Encoding::attribute ? ElementFields{{2, 7}, {3, 8}, {4, 9}} : ElementFields{{4, 10}, {5, 7, 11}, {6}};
  return read_fields(window, message, numbers, dtype, shape);
}

}  // namespace tl::onnx
