#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace tl::layout {

// Distinct numbers below a bound, in an order of the caller's choice. Every operation takes logarithmic time (a
// treap), so a sweep pays for the blocks that start or end in a layer, and not for the lanes that only pass it.
class Sequence {
 public:
  explicit Sequence(std::size_t bound) : nodes_(bound + 1), none_(static_cast<std::uint32_t>(bound)), root_(none_) {}

  std::uint32_t size() const { return nodes_[root_].size; }
  std::uint32_t at(std::uint32_t position) const;
  std::uint32_t position_of(std::uint32_t item) const;
  void insert(std::uint32_t position, std::uint32_t item);
  void erase(std::uint32_t item);

 private:
  struct Node {
    std::array<std::uint32_t, 2> children{};
    std::uint32_t parent = 0;
    std::uint32_t size = 0;
  };

  std::uint32_t size_left_of(std::uint32_t item) const { return nodes_[nodes_[item].children[0]].size; }
  std::uint32_t& link_to(std::uint32_t item);
  void rotate_up(std::uint32_t item);

  std::vector<Node> nodes_;  // The last stands for no node, and has size 0.
  std::uint32_t none_;
  std::uint32_t root_;
};

// Spreads consecutive numbers evenly over all 32 bits. Layouts use it in place of random numbers, to be repeatable.
constexpr std::uint32_t scrambled(std::uint32_t number) {
  number = (number ^ (number >> 16U)) * 0x45D9F3BU;
  number = (number ^ (number >> 16U)) * 0x45D9F3BU;
  return number ^ (number >> 16U);
}

}  // namespace tl::layout
