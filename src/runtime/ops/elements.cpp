#include "runtime/ops/elements.h"

#include "core/error.h"
#include "core/narrow_float.h"

namespace tl::runtime {
namespace {

template <class Stored, class Number>
void read_as(const Tensor& tensor, std::size_t first, std::span<Number> numbers) {
  const Stored* stored = tensor.elements<Stored>().subspan(first, numbers.size()).data();
  Number* target = numbers.data();
  for (std::size_t i = 0, count = numbers.size(); i < count; ++i) target[i] = static_cast<Number>(stored[i]);
}

template <class Stored, class Number>
void write_as(std::span<const Number> numbers, Tensor& tensor, std::size_t first) {
  Stored* stored = tensor.elements<Stored>().subspan(first, numbers.size()).data();
  const Number* source = numbers.data();
  for (std::size_t i = 0, count = numbers.size(); i < count; ++i) stored[i] = static_cast<Stored>(source[i]);
}

// The types that are worth a loop of their own, for both kinds of number.
template <class Number>
bool read_common_integers(const Tensor& tensor, std::size_t first, std::span<Number> numbers) {
  switch (tensor.dtype()) {
    case DType::int4:
    case DType::int8: read_as<std::int8_t>(tensor, first, numbers); return true;
    case DType::uint4:
    case DType::uint8: read_as<std::uint8_t>(tensor, first, numbers); return true;
    case DType::int16: read_as<std::int16_t>(tensor, first, numbers); return true;
    case DType::int32: read_as<std::int32_t>(tensor, first, numbers); return true;
    case DType::int48:
    case DType::int64: read_as<std::int64_t>(tensor, first, numbers); return true;
    default: break;
  }
  if (class_of(tensor.dtype()) == DTypeClass::complex) fail_unsupported("complex numbers cannot be computed with");
  return false;
}

}  // namespace

void read_elements(const Tensor& tensor, std::size_t first, std::span<double> numbers) {
  if (tensor.dtype() == DType::float32) return read_as<float>(tensor, first, numbers);
  if (tensor.dtype() == DType::float64) return read_as<double>(tensor, first, numbers);
  if (read_common_integers(tensor, first, numbers)) return;
  if (tensor.dtype() == DType::float16) {
    const std::uint16_t* codes = tensor.elements<std::uint16_t>().data() + first;
    for (double& number : numbers) number = decode_narrow_float(DType::float16, *codes++);
    return;
  }
  for (double& number : numbers) number = tensor.real_at(first++);
}

void read_elements(const Tensor& tensor, std::size_t first, std::span<Integer> numbers) {
  if (read_common_integers(tensor, first, numbers)) return;
  if (tensor.dtype() == DType::boolean) {
    read_as<std::uint8_t>(tensor, first, numbers);
    for (Integer& number : numbers) number = number != 0 ? 1 : 0;
    return;
  }
  for (Integer& number : numbers) number = tensor.integer_at(first++);
}

void write_elements(std::span<const double> numbers, Tensor& tensor, std::size_t first) {
  if (tensor.dtype() == DType::float32) return write_as<float>(numbers, tensor, first);
  if (tensor.dtype() == DType::float64) return write_as<double>(numbers, tensor, first);
  for (const double number : numbers) tensor.set_real(first++, number);
}

void write_elements(std::span<const Integer> numbers, Tensor& tensor, std::size_t first) {
  switch (tensor.dtype()) {
    case DType::boolean: return write_as<bool>(numbers, tensor, first);
    case DType::int8:
    case DType::uint8: return write_as<std::uint8_t>(numbers, tensor, first);
    case DType::int16: return write_as<std::int16_t>(numbers, tensor, first);
    case DType::int32: return write_as<std::int32_t>(numbers, tensor, first);
    case DType::int64: return write_as<std::int64_t>(numbers, tensor, first);
    case DType::float32: return write_as<float>(numbers, tensor, first);
    default:
      for (const Integer number : numbers) tensor.set_integer(first++, number);
  }
}

BroadcastReader::BroadcastReader(const Tensor& tensor, Dims shape)
    : tensor_(tensor), walk_(shape, {kernels::broadcast_strides(tensor.shape(), shape.size())}) {}

template <class Number>
void BroadcastReader::read(std::span<Number> numbers) {
  while (!numbers.empty()) {
    if (left_in_row_ == 0) {
      walk_.next();
      left_in_row_ = walk_.length();
    }
    const std::span<Number> piece = numbers.first(std::min(left_in_row_, numbers.size()));
    const auto row = static_cast<std::size_t>(walk_.offset(0));
    if (walk_.step(0) == 0) {
      read_elements(tensor_, row, piece.first(1));
      std::fill_n(piece.data(), piece.size(), Number{piece[0]});
    } else {
      read_elements(tensor_, row + walk_.length() - left_in_row_, piece);
    }
    left_in_row_ -= piece.size();
    numbers = numbers.subspan(piece.size());
  }
}

template void BroadcastReader::read(std::span<double>);
template void BroadcastReader::read(std::span<Integer>);

}  // namespace tl::runtime
