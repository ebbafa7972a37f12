#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/dtype.h"
#include "core/shape.h"

namespace tl {

using Bytes = std::vector<std::byte>;

// The bytes of a tensor in memory. Throws `over_limit` past limits::tensor_bytes.
std::size_t tensor_byte_size(DType dtype, Dims dims);

// Dense, row-major elements, each of element_size(dtype) bytes. Nothing is packed: an int4 is an int8, an int48 an
// int64, and a narrow float is its code in the low bits of one or two bytes.
class Tensor {
 public:
  Tensor() = default;
  // Filled with zero bits.
  Tensor(DType dtype, Shape shape);
  // Throws `invalid` unless the bytes are exactly those of the shape.
  Tensor(DType dtype, Shape shape, Bytes bytes);

  // The values are converted as by set_integer and set_real.
  static Tensor of_integers(DType dtype, Shape shape, const std::vector<std::int64_t>& values);
  static Tensor of_reals(DType dtype, Shape shape, const std::vector<double>& values);
  static Tensor of_strings(Shape shape, std::vector<std::string> values);

  DType dtype() const { return dtype_; }
  const Shape& shape() const { return shape_; }
  TensorType type() const { return {dtype_, shape_}; }
  std::size_t size() const { return size_; }

  std::span<std::byte> bytes() { return bytes_; }
  std::span<const std::byte> bytes() const { return bytes_; }
  std::span<const std::string> strings() const { return strings_; }

  template <class T>
  std::span<T> elements() {
    assert(sizeof(T) == element_size(dtype_));
    return {reinterpret_cast<T*>(bytes_.data()), size_};
  }
  template <class T>
  std::span<const T> elements() const {
    assert(sizeof(T) == element_size(dtype_));
    return {reinterpret_cast<const T*>(bytes_.data()), size_};
  }

  // One element of any numeric type; of a complex one, the real part. Not for inner loops.
  double real_at(std::size_t index) const;
  std::int64_t integer_at(std::size_t index) const;
  // As people read it, for every type.
  std::string text_at(std::size_t index) const;
  // A real goes into an integer type towards zero and saturated, NaN as 0.
  void set_real(std::size_t index, double value);
  // An integer goes into a narrower integer type by its low bits.
  void set_integer(std::size_t index, std::int64_t value);

  std::vector<double> to_reals() const;
  std::vector<std::int64_t> to_integers() const;
  // Element by element, as by set_integer and set_real.
  Tensor converted(DType dtype) const;
  // Throws `invalid` if the number of elements would change.
  void reshape(Shape shape);

  bool operator==(const Tensor&) const = default;

 private:
  DType dtype_ = DType::unknown;
  Shape shape_;
  std::size_t size_ = 0;
  Bytes bytes_;
  std::vector<std::string> strings_;
};

struct NamedTensor {
  std::string name;
  Tensor tensor;
};

}  // namespace tl
