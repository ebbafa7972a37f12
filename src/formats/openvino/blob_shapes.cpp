#include "formats/openvino/blob_shapes.h"

#include <algorithm>

namespace tl::openvino {
namespace {

std::int64_t integer_or_zero(const Attributes& attributes, std::string_view name) {
  const Literal* value = find_attribute(attributes, name);
  return value != nullptr && value->kind == Literal::Kind::integer ? value->integer : 0;
}

Shape kernel_of(const Attributes& attributes) {
  const Literal* list = find_attribute(attributes, "kernel");
  if (list == nullptr) return {integer_or_zero(attributes, "kernel-y"), integer_or_zero(attributes, "kernel-x")};
  Shape kernel;
  for (const Literal& size : list->items) kernel.push_back(size.integer);
  return kernel;
}

// Every dimension but the second, which takes what is left. Empty for a layer with no rule.
Shape outer_dims(std::string_view layer, const Attributes& attributes, Dims input) {
  if (layer == "FullyConnected") return {integer_or_zero(attributes, "out-size")};
  const std::int64_t hidden = integer_or_zero(attributes, "hidden_size");
  if (layer.starts_with("RNN")) return {hidden};
  if (layer.starts_with("GRU")) return {checked_multiply(hidden, 3)};
  if (layer.starts_with("LSTM")) return {checked_multiply(hidden, 4)};
  const bool is_transposed = layer == "Deconvolution";
  if (is_transposed ? input.size() < 2 : !layer.ends_with("Convolution")) return {};
  Shape dims = kernel_of(attributes);
  dims.insert(dims.begin(), is_transposed ? input[1] : integer_or_zero(attributes, "output"));
  return dims;
}

}  // namespace

Shape weights_shape(std::string_view layer, const Attributes& attributes, Dims input, std::int64_t count) {
  Shape shape = outer_dims(layer, attributes, input);
  if (shape.empty() || std::ranges::min(shape) <= 0) return {count};
  const std::optional<std::int64_t> outer = known_element_count(shape);
  // Single bits are padded to a whole byte.
  const std::int64_t padding = layer == "BinaryConvolution" ? 7 : 0;
  if (!outer || count % *outer > padding) return {count};
  shape.insert(shape.begin() + 1, count / *outer);
  return shape;
}

}  // namespace tl::openvino
