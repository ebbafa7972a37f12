#include "core/tensor.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "core/error.h"
#include "core/limits.h"
#include "core/narrow_float.h"

namespace tl {
namespace {

template <class T>
T load(const std::byte* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

template <class T>
void store(std::byte* at, T value) {
  std::memcpy(at, &value, sizeof value);
}

std::uint64_t load_bits(const std::byte* at, std::size_t size) {
  switch (size) {
    case 1: return load<std::uint8_t>(at);
    case 2: return load<std::uint16_t>(at);
    case 4: return load<std::uint32_t>(at);
    default: return load<std::uint64_t>(at);
  }
}

// The value that the low bits have in an integer type.
std::int64_t wrapped(DType dtype, std::uint64_t bits) {
  const int unused = 64 - bits_of(dtype);
  if (class_of(dtype) == DTypeClass::signed_integer) return static_cast<std::int64_t>(bits << unused) >> unused;
  return static_cast<std::int64_t>(bits << unused >> unused);
}

std::int64_t saturated(DType dtype, double value) {
  if (std::isnan(value)) return 0;
  if (value <= static_cast<double>(lowest_of(dtype))) return lowest_of(dtype);
  if (dtype == DType::uint64)
    return value >= 0x1p64 ? -1 : static_cast<std::int64_t>(static_cast<std::uint64_t>(value));
  return value >= static_cast<double>(highest_of(dtype)) ? highest_of(dtype) : static_cast<std::int64_t>(value);
}

// By way of double, an integer past 2^53 would be rounded twice on its way to float32.
template <std::integral Integer>
double rounded_once(Integer value, DType dtype) {
  return dtype == DType::float32 ? static_cast<float>(value) : static_cast<double>(value);
}

[[noreturn]] void fail_not_numeric(DType dtype) {
  fail_unsupported("elements of type ", name_of(dtype), " are not numbers");
}

void require_count(Dims shape, std::size_t count) {
  if (std::cmp_not_equal(element_count(shape), count)) {
    fail_invalid("the shape ", shape_text(shape), " has ", element_count(shape), " elements, not ", count);
  }
}

}  // namespace

std::size_t tensor_byte_size(DType dtype, Dims dims) {
  if (dtype == DType::unknown) fail_unsupported("the element type is unknown");
  const auto count = static_cast<std::uint64_t>(element_count(dims));
  const std::size_t size = element_size(dtype);
  if (count > limits::tensor_bytes / (dtype == DType::string ? sizeof(std::string) : size)) {
    fail_over_limit("a tensor of ", name_of(dtype), " ", shape_text(dims), " is over the limit of ",
                    byte_size_text(limits::tensor_bytes));
  }
  return static_cast<std::size_t>(count) * size;
}

Tensor::Tensor(DType dtype, Shape shape)
    : dtype_(dtype), shape_(std::move(shape)), bytes_(tensor_byte_size(dtype, shape_)) {
  size_ = static_cast<std::size_t>(element_count(shape_));
  if (dtype == DType::string) strings_.resize(size_);
}

Tensor::Tensor(DType dtype, Shape shape, Bytes bytes)
    : dtype_(dtype), shape_(std::move(shape)), bytes_(std::move(bytes)) {
  if (dtype == DType::string) fail_not_numeric(dtype);
  const std::size_t needed = tensor_byte_size(dtype, shape_);
  if (bytes_.size() != needed) fail_invalid(type_text(type()), " takes ", needed, " bytes, not ", bytes_.size());
  size_ = needed / element_size(dtype);
}

Tensor Tensor::of_integers(DType dtype, Shape shape, const std::vector<std::int64_t>& values) {
  require_count(shape, values.size());
  Tensor tensor(dtype, std::move(shape));
  for (std::size_t i = 0; i < values.size(); ++i) tensor.set_integer(i, values[i]);
  return tensor;
}

Tensor Tensor::of_reals(DType dtype, Shape shape, const std::vector<double>& values) {
  require_count(shape, values.size());
  Tensor tensor(dtype, std::move(shape));
  for (std::size_t i = 0; i < values.size(); ++i) tensor.set_real(i, values[i]);
  return tensor;
}

Tensor Tensor::of_strings(Shape shape, std::vector<std::string> values) {
  require_count(shape, values.size());
  Tensor tensor(DType::string, std::move(shape));
  tensor.strings_ = std::move(values);
  return tensor;
}

double Tensor::real_at(std::size_t index) const {
  assert(index < size_);
  const std::size_t size = element_size(dtype_);
  const std::byte* at = bytes_.data() + index * size;
  if (dtype_ == DType::float32 || dtype_ == DType::complex64) return load<float>(at);
  if (dtype_ == DType::float64 || dtype_ == DType::complex128) return load<double>(at);
  if (dtype_ == DType::uint64) return static_cast<double>(load<std::uint64_t>(at));
  if (is_real(dtype_)) return decode_narrow_float(dtype_, static_cast<std::uint16_t>(load_bits(at, size)));
  if (!is_whole(dtype_)) fail_not_numeric(dtype_);
  return static_cast<double>(integer_at(index));
}

std::int64_t Tensor::integer_at(std::size_t index) const {
  assert(index < size_);
  if (!is_whole(dtype_)) return saturated(DType::int64, real_at(index));
  const std::size_t size = element_size(dtype_);
  const std::uint64_t bits = load_bits(bytes_.data() + index * size, size);
  if (dtype_ == DType::boolean) return bits != 0 ? 1 : 0;
  return wrapped(dtype_, bits);
}

std::string Tensor::text_at(std::size_t index) const {
  if (dtype_ == DType::string) return strings_[index];
  if (dtype_ == DType::boolean) return integer_at(index) != 0 ? "true" : "false";
  if (dtype_ == DType::uint64) return concat(static_cast<std::uint64_t>(integer_at(index)));
  if (is_integer(dtype_)) return concat(integer_at(index));
  if (dtype_ == DType::float64) return number_text(real_at(index));
  if (is_real(dtype_)) return number_text(static_cast<float>(real_at(index)));
  const std::byte* at = bytes_.data() + index * element_size(dtype_);
  const auto complex_text = [](auto real, auto imaginary) {
    return concat(real, std::signbit(imaginary) ? "" : "+", imaginary, "j");
  };
  if (dtype_ == DType::complex64) return complex_text(load<float>(at), load<float>(at + sizeof(float)));
  return complex_text(load<double>(at), load<double>(at + sizeof(double)));
}

void Tensor::set_real(std::size_t index, double value) {
  assert(index < size_);
  const std::size_t size = element_size(dtype_);
  std::byte* at = bytes_.data() + index * size;
  if (dtype_ == DType::float32 || dtype_ == DType::complex64) {
    store(at, static_cast<float>(value));
  } else if (dtype_ == DType::float64 || dtype_ == DType::complex128) {
    store(at, value);
  } else if (is_real(dtype_)) {
    const std::uint16_t code = encode_narrow_float(dtype_, value);
    std::memcpy(at, &code, size);
  } else if (dtype_ == DType::boolean) {
    set_integer(index, value != 0 ? 1 : 0);
  } else if (is_integer(dtype_)) {
    set_integer(index, saturated(dtype_, value));
  } else {
    fail_not_numeric(dtype_);
  }
}

void Tensor::set_integer(std::size_t index, std::int64_t value) {
  assert(index < size_);
  if (!is_whole(dtype_)) {
    set_real(index, rounded_once(value, dtype_));
    return;
  }
  const std::int64_t stored = dtype_ == DType::boolean ? static_cast<std::int64_t>(value != 0)
                                                       : wrapped(dtype_, static_cast<std::uint64_t>(value));
  const std::size_t size = element_size(dtype_);
  std::memcpy(bytes_.data() + index * size, &stored, size);
}

std::vector<double> Tensor::to_reals() const {
  std::vector<double> values(size_);
  for (std::size_t i = 0; i < size_; ++i) values[i] = real_at(i);
  return values;
}

std::vector<std::int64_t> Tensor::to_integers() const {
  std::vector<std::int64_t> values(size_);
  for (std::size_t i = 0; i < size_; ++i) values[i] = integer_at(i);
  return values;
}

Tensor Tensor::converted(DType dtype) const {
  if (dtype == dtype_) return *this;
  Tensor result(dtype, shape_);
  if (dtype_ == DType::uint64 && !is_whole(dtype)) {
    for (std::size_t i = 0; i < size_; ++i) result.set_real(i, rounded_once(elements<std::uint64_t>()[i], dtype));
  } else if (is_whole(dtype_)) {
    for (std::size_t i = 0; i < size_; ++i) result.set_integer(i, integer_at(i));
  } else {
    for (std::size_t i = 0; i < size_; ++i) result.set_real(i, real_at(i));
  }
  return result;
}

void Tensor::reshape(Shape shape) {
  require_count(shape, size_);
  shape_ = std::move(shape);
}

}  // namespace tl
