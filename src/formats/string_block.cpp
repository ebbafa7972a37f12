#include "formats/string_block.h"

#include "formats/byte_reader.h"

namespace tl {

Tensor read_string_block(std::span<const std::byte> bytes, const Shape& shape) {
  ByteReader reader(bytes);
  const auto count = reader.take<std::uint32_t>();
  std::vector<std::string> strings;
  auto start = reader.take<std::uint32_t>();
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto end = reader.take<std::uint32_t>();
    if (end < start || end > bytes.size()) fail_invalid("string ", i, " lies outside its data");
    strings.emplace_back(as_text(bytes.subspan(start, end - start)));
    start = end;
  }
  return Tensor::of_strings(shape, std::move(strings));
}

}  // namespace tl
