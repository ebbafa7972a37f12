#include <algorithm>

#include "core/error.h"
#include "core/limits.h"
#include "io/byte_sink.h"

namespace tl {

void MemorySink::write(std::uint64_t offset, std::span<const std::byte> bytes) {
  const std::uint64_t end = offset + bytes.size();
  if (end > limits::tensor_bytes)
    fail_over_limit("the file would be larger than ", byte_size_text(limits::tensor_bytes));
  bytes_.resize(std::max(bytes_.size(), static_cast<std::size_t>(end)));
  std::ranges::copy(bytes, bytes_.begin() + static_cast<std::ptrdiff_t>(offset));
}

}  // namespace tl
