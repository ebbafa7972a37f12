#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace tl::layout {

// The numbers 0 to count - 1, grouped by a key and ascending in each group: adjacency lists in two flat arrays.
class Buckets {
 public:
  Buckets() = default;
  template <class KeyOf>
  Buckets(std::size_t key_count, std::size_t count, KeyOf key_of) : starts_(key_count + 1), items_(count) {
    for (std::uint32_t item = 0; item < count; ++item) ++starts_[key_of(item)];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (auto item = static_cast<std::uint32_t>(count); item-- > 0;) items_[--starts_[key_of(item)]] = item;
  }

  std::span<const std::uint32_t> operator[](std::size_t key) const {
    return {items_.data() + starts_[key], starts_[key + 1] - starts_[key]};
  }
  // Group after group.
  std::span<const std::uint32_t> all() const { return items_; }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> items_;
};

}  // namespace tl::layout
