#include "kernels/spread.h"

#include <algorithm>

#include "kernels/simd.h"
#include "kernels/storage.h"
#include "kernels/strided.h"

namespace tl::kernels {
namespace {

void repeat(const std::byte* element, std::size_t element_size, std::size_t count, std::byte* target) {
  if (element_size == lane_bytes) {
    std::fill_n(reinterpret_cast<std::int32_t*>(target), count, load<std::int32_t>(element));
    return;
  }
  for (std::size_t i = 0; i < count * element_size; ++i) target[i] = element[i & (element_size - 1)];
}

}  // namespace

Spread::Spread(Dims from, Dims to, std::size_t element_size) : element_size_(element_size) {
  const Strides strides = broadcast_strides(from, to.size());
  for (std::size_t index = to.size(); index-- > 0;) {
    const Axis axis{static_cast<std::size_t>(to[index]), static_cast<std::size_t>(strides[index])};
    if (axis.size == 1) continue;
    if (!axes_.empty() && (axes_.back().stride == 0) == (axis.stride == 0)) {
      axes_.back().size *= axis.size;
    } else {
      axes_.push_back(axis);
    }
  }
  if (axes_.empty()) axes_.push_back({1, 1});
}

bool Spread::is_periodic() const { return axes_.size() <= (axes_.front().stride == 0 ? 1U : 2U); }

void Spread::copy(const std::byte* source, std::size_t first, std::size_t count, std::byte* target) const {
  const Axis row = axes_.front();
  for (const std::size_t end = first + count; first < end;) {
    std::size_t offset = 0;
    std::size_t rest = first;
    for (const Axis& axis : axes_) {
      offset += rest % axis.size * axis.stride;
      rest /= axis.size;
    }
    const std::size_t length = std::min(row.size - first % row.size, end - first);
    if (row.stride == 0) {
      repeat(source + offset * element_size_, element_size_, length, target);
    } else {
      std::memcpy(target, source + offset * element_size_, length * element_size_);
    }
    first += length;
    target += length * element_size_;
  }
}

}  // namespace tl::kernels
