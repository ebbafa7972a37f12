// Little-endian numbers and bit fields, taken one after another from bytes that may be too few.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>

#include "core/error.h"
#include "core/packing.h"

namespace tl {

class ByteReader {
 public:
  explicit ByteReader(std::span<const std::byte> bytes) : bytes_(bytes) {}

  std::span<const std::byte> take_bytes(std::uint64_t count) {
    if (count > bytes_.size() - position_) fail_invalid("its data is cut off");
    const auto taken = bytes_.subspan(position_, static_cast<std::size_t>(count));
    position_ += taken.size();
    return taken;
  }

  template <class T>
  T take() {
    T value;
    std::memcpy(&value, take_bytes(sizeof(T)).data(), sizeof(T));
    return value;
  }

  void align_to(std::size_t size) { take_bytes((size - (position_ % size)) % size); }

 private:
  std::span<const std::byte> bytes_;
  std::size_t position_ = 0;
};

class BitReader {
 public:
  BitReader(std::span<const std::byte> bytes, BitOrder order) : bytes_(bytes), order_(order) {}

  std::uint64_t bits_left() const { return (std::uint64_t{bytes_.size()} * 8) - position_; }

  // At most 32 bits.
  std::uint32_t take(unsigned count) {
    if (count > bits_left()) fail_invalid("its data is cut off");
    std::uint32_t value = 0;
    for (unsigned i = 0; i < count; ++i, ++position_) {
      const auto byte = std::to_integer<unsigned>(bytes_[static_cast<std::size_t>(position_ / 8)]);
      const auto place = static_cast<unsigned>(position_ % 8);
      value = order_ == BitOrder::low_first ? value | (((byte >> place) & 1U) << i)
                                            : (value << 1U) | ((byte >> (7 - place)) & 1U);
    }
    return value;
  }

  void skip(std::uint64_t count) {
    if (count > bits_left()) fail_invalid("its data is cut off");
    position_ += count;
  }

 private:
  std::span<const std::byte> bytes_;
  BitOrder order_;
  std::uint64_t position_ = 0;
};

}  // namespace tl
