// The tensors that a plan and a run hold, counted against the memory limit.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "core/error.h"
#include "core/tensor.h"

namespace tl::runtime {

// It must outlive its reservations.
class MemoryBudget {
 public:
  explicit MemoryBudget(std::uint64_t limit) : limit_(limit) {}
  MemoryBudget(const MemoryBudget&) = delete;
  MemoryBudget& operator=(const MemoryBudget&) = delete;

  bool has_room(std::uint64_t bytes) const { return bytes <= limit_ - used_; }
  // Throws `over_limit`.
  void require_room(std::uint64_t bytes) const {
    if (has_room(bytes)) return;
    fail_over_limit("the run needs at least ", byte_size_text(used_ + bytes), ", over its memory limit of ",
                    byte_size_text(limit_));
  }

 private:
  friend class Reservation;

  std::uint64_t limit_;
  std::uint64_t used_ = 0;
};

class Reservation {
 public:
  Reservation(MemoryBudget& budget, std::uint64_t bytes) : budget_(budget), bytes_(bytes) {
    budget.require_room(bytes);
    budget.used_ += bytes;
  }
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation() { budget_.used_ -= bytes_; }

 private:
  MemoryBudget& budget_;
  std::uint64_t bytes_;
};

struct HeldTensor {
  HeldTensor(MemoryBudget& budget, Tensor value)
      : type(value.type()), reservation(budget, value.bytes().size()), tensor(std::move(value)) {}

  TensorType type;
  Reservation reservation;
  Tensor tensor;
};

// Shared, so that loops and branches pass values on without copying them. A sole holder may overwrite its tensor.
using Held = std::shared_ptr<HeldTensor>;
using HeldList = std::vector<Held>;

inline Held hold(MemoryBudget& budget, Tensor tensor) {
  return std::make_shared<HeldTensor>(budget, std::move(tensor));
}

inline bool is_sole(const Held& held) { return held.use_count() == 1; }

// Moves the tensor out if nobody else holds it, and copies it otherwise.
inline Tensor take(const Held& held) { return is_sole(held) ? std::move(held->tensor) : Tensor(held->tensor); }

}  // namespace tl::runtime
