// Records and arrays as raw bytes, for another instance of this same build. It is not a file format: nothing is
// checked.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "core/tensor.h"

namespace tl::flat {

template <class T>
  requires std::is_trivially_copyable_v<T>
void write(Bytes& bytes, const T& record) {
  const auto raw = std::as_bytes(std::span(&record, 1));
  bytes.insert(bytes.end(), raw.begin(), raw.end());
}

template <class T>
  requires std::is_trivially_copyable_v<T>
void write(Bytes& bytes, const std::vector<T>& array) {
  write(bytes, static_cast<std::uint32_t>(array.size()));
  const auto raw = std::as_bytes(std::span(array));
  bytes.insert(bytes.end(), raw.begin(), raw.end());
}

inline void read_raw(std::span<const std::byte>& bytes, std::span<std::byte> raw) {
  std::ranges::copy(bytes.first(raw.size()), raw.begin());
  bytes = bytes.subspan(raw.size());
}

// Each takes what it reads off the front of `bytes`.
template <class T>
  requires std::is_trivially_copyable_v<T>
void read(std::span<const std::byte>& bytes, T& record) {
  read_raw(bytes, std::as_writable_bytes(std::span(&record, 1)));
}

template <class T>
void read(std::span<const std::byte>& bytes, std::vector<T>& array) {
  std::uint32_t count = 0;
  read(bytes, count);
  array.resize(count);
  read_raw(bytes, std::as_writable_bytes(std::span(array)));
}

}  // namespace tl::flat
