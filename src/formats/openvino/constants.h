// How the elements of a constant lie in the .bin.
#pragma once

#include <compare>
#include <optional>

#include "formats/document.h"

namespace tl::openvino {

// The values of Constant::encoding.
enum class Encoding : std::uint8_t {
  dense,
  high_bits_first,
  strings,     // A count, count + 1 offsets, then the bytes.
  split_bits,  // The first layout of u3 and u6, with each element's bits in two places.
};

// A release of OpenVINO, such as 2023.2.
struct Release {
  std::int64_t year = 0;
  std::int64_t number = 0;

  auto operator<=>(const Release&) const = default;
};

// The one that wrote the model, if its metadata says.
std::optional<Release> release_in(const Attributes& metadata);

// The bit order of the narrow types changed between releases, with no change of IR version.
bool depends_on_release(DType dtype);
// With no release, as 2026.4 writes it.
Encoding encoding_of(DType dtype, std::optional<Release> writer);

// For any encoding but `dense`.
Tensor read_encoded(const Document& document, ValueId value);

}  // namespace tl::openvino
