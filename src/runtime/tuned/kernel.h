// What stands for one or more instructions whose shapes are all known when the plan is made.
#pragma once

#include <cstddef>

#include "kernels/producer.h"

namespace tl::runtime {

class Kernel {
 public:
  virtual ~Kernel() = default;

  // The operands have the types that it was made for. It writes all of the result, and allocates nothing.
  virtual void run(kernels::Addresses operands, std::byte* result, std::byte* scratch) = 0;
  virtual std::size_t scratch_bytes() const { return 0; }
  virtual std::size_t held_bytes() const { return 0; }
  // Whether the result has its operand's bytes, so that both may lie in one place.
  virtual bool is_view() const { return false; }
};

}  // namespace tl::runtime
