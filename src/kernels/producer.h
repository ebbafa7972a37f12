// A kernel that is prepared for one set of shapes, and hands over its results in pieces that are still in the cache.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/storage.h"

namespace tl::kernels {

using Addresses = std::span<const std::byte* const>;

// Takes the pieces. By itself it leaves them side by side in one array.
class Results {
 public:
  explicit Results(std::byte* array) : array_(array) {}
  virtual ~Results() = default;

  // Where the piece that starts with this element is to be written.
  virtual std::byte* room(std::size_t first) { return array_ + first * lane_bytes; }
  virtual void take(std::size_t /*first*/, std::size_t /*count*/) {}

 private:
  std::byte* array_;
};

class Producer {
 public:
  struct Needs {
    std::size_t largest_piece = 0;  // In elements.
    std::size_t scratch_bytes = 0;
    std::size_t held_bytes = 0;  // Of packed weights.
  };

  virtual ~Producer() = default;

  // The results are float32 or int32. It allocates nothing, but for Winograd on an input beyond 2^100 or NaN.
  virtual void run(Addresses operands, std::byte* scratch, Results& results) const = 0;
  virtual Needs needs() const = 0;
};

}  // namespace tl::kernels
