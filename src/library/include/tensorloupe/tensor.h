#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "tensorloupe/error.h"

namespace tensorloupe {

// Dense, row-major elements. A type that C++ lacks, such as int4 or float16, travels as a wider one.
struct Tensor {
  std::string dtype;  // As NumPy spells it: "float32", "int8", "bool", "complex64"; or "string".
  std::vector<std::int64_t> shape;
  std::vector<std::byte> bytes;
  std::vector<std::string> strings;  // In place of `bytes`, for "string".

  // T is float, double or an integer type.
  template <class T>
  static Tensor of(std::vector<std::int64_t> shape, const std::vector<T>& values) {
    const auto* first = reinterpret_cast<const std::byte*>(values.data());
    return {dtype_of<T>(), std::move(shape), {first, first + (values.size() * sizeof(T))}, {}};
  }

  // Throws `usage` unless T is the tensor's type.
  template <class T>
  std::vector<T> values() const {
    if (dtype != dtype_of<T>()) throw Error(ErrorKind::usage, "the tensor holds " + dtype + ", not " + dtype_of<T>());
    std::vector<T> result(bytes.size() / sizeof(T));
    if (!result.empty()) std::memcpy(result.data(), bytes.data(), result.size() * sizeof(T));
    return result;
  }

 private:
  template <class T>
  static std::string dtype_of() {
    static_assert(std::is_arithmetic_v<T> && !std::is_same_v<T, bool>, "for other types, use `bytes`");
    const std::string bits = std::to_string(8 * sizeof(T));
    if (std::is_floating_point_v<T>) return "float" + bits;
    return (std::is_signed_v<T> ? "int" : "uint") + bits;
  }
};

struct NamedTensor {
  std::string name;
  Tensor tensor;
};

}  // namespace tensorloupe
