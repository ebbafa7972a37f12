// One piece of memory for the values that pass from kernel to kernel, and one for the kernels' own use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/step.h"

namespace tl::runtime {

struct Plan;

class Arena {
 public:
  Arena(Plan& plan, const ReadCounts& reads);

  // Null for a variable that is held as a tensor.
  std::byte* place_of(Var variable) const { return places_[variable.index]; }
  std::byte* scratch() const { return scratch_; }

  std::uint64_t value_bytes() const { return value_bytes_; }
  // The most that its values come to at any step: no placement can take less.
  std::uint64_t live_bytes() const { return live_bytes_; }
  std::uint64_t scratch_bytes() const { return scratch_bytes_; }

 private:
  std::uint64_t value_bytes_ = 0;
  std::uint64_t live_bytes_ = 0;
  std::uint64_t scratch_bytes_ = 0;
  std::unique_ptr<Reservation> reservation_;
  Bytes memory_;
  std::byte* scratch_ = nullptr;
  std::vector<std::byte*> places_;
};

}  // namespace tl::runtime
