// The forms in which a constant's elements can be stored.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "formats/document.h"

namespace tl::mslite {

enum class Scheme : std::uint8_t { dense, strings, bit_packed, indexed, sparse, huffman, fse, clustered, unknown };

// Constant::encoding, taken apart.
struct Encoding {
  Scheme scheme = Scheme::dense;
  std::uint8_t bits = 0;  // Of each value, where the scheme packs them.

  static Encoding of(const Constant& constant) {
    return {static_cast<Scheme>(constant.encoding & 0xFFU), static_cast<std::uint8_t>(constant.encoding >> 8U)};
  }
  std::uint32_t code() const { return static_cast<std::uint32_t>(scheme) | (std::uint32_t{bits} << 8U); }
};

// For people.
std::string_view name_of(Scheme scheme);

// The annotation of a clustered value that lists the numbers which its bytes choose from.
inline constexpr std::string_view clusters_annotation = "clusters";

// For every scheme but `dense`. Throws `invalid` for data that does not decode to the value's shape.
Tensor read_encoded(const Document& document, ValueId value);

// Fills `result`, which is float32 if the stream's centroids are, from a finite state entropy stream.
void decode_fse(std::span<const std::byte> stream, Tensor& result);

}  // namespace tl::mslite
