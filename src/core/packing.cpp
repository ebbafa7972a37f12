#include "core/packing.h"

#include <utility>

#include "core/error.h"

namespace tl {
namespace {

std::uint64_t read_bits(std::span<const std::byte> packed, std::uint64_t first, int count, BitOrder order) {
  const auto first_byte = static_cast<std::size_t>(first / 8);
  const auto skipped = static_cast<int>(first % 8);
  const int byte_count = (skipped + count + 7) / 8;
  std::uint64_t window = 0;
  for (int i = 0; i < byte_count; ++i) {
    const int place = order == BitOrder::low_first ? i : byte_count - 1 - i;
    window |= std::to_integer<std::uint64_t>(packed[first_byte + i]) << (8 * place);
  }
  window >>= order == BitOrder::low_first ? skipped : byte_count * 8 - skipped - count;
  return window & ((std::uint64_t{1} << count) - 1);
}

}  // namespace

std::uint64_t packed_byte_size(DType dtype, Dims dims) {
  return (static_cast<std::uint64_t>(checked_multiply(element_count(dims), bits_of(dtype))) + 7) / 8;
}

Tensor unpack(DType dtype, Shape shape, Bytes packed, BitOrder order) {
  const std::uint64_t needed = packed_byte_size(dtype, shape);
  if (packed.size() < needed) {
    fail_invalid(type_text({dtype, shape}), " needs ", needed, " bytes, but has ", packed.size());
  }
  const int bits = bits_of(dtype);
  if (std::cmp_equal(bits, 8 * element_size(dtype))) {
    packed.resize(static_cast<std::size_t>(needed));
    return {dtype, std::move(shape), std::move(packed)};
  }
  Tensor tensor(dtype, std::move(shape));
  for (std::size_t i = 0; i < tensor.size(); ++i) {
    const std::uint64_t code = read_bits(packed, static_cast<std::uint64_t>(i) * bits, bits, order);
    if (is_integer(dtype)) {
      tensor.set_integer(i, static_cast<std::int64_t>(code));
    } else {
      tensor.bytes()[i] = static_cast<std::byte>(code);
    }
  }
  return tensor;
}

}  // namespace tl
