// TensorProto and SparseTensorProto: where their elements are, and reading them.
#pragma once

#include <optional>
#include <string>

#include "formats/document.h"
#include "formats/onnx/external_files.h"
#include "formats/onnx/fields.h"

namespace tl::onnx {

// For Constant::encoding. But for `dense`, the constant is the whole message that holds the elements.
enum class Encoding : std::uint8_t { dense, typed_fields, sparse, attribute };

struct StoredTensor {
  std::string name;
  std::int64_t element_type = 0;
  Shape shape;
  Constant place;
};

StoredTensor locate_tensor(FileWindow& window, Extent message, ExternalFiles& files);
StoredTensor locate_sparse_tensor(FileWindow& window, Extent message, ExternalFiles& files);

Tensor read_tensor(const Document& document, DType dtype, const Shape& shape, const Constant& place);

}  // namespace tl::onnx
