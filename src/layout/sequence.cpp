#include "layout/sequence.h"

namespace tl::layout {

std::uint32_t Sequence::at(std::uint32_t position) const {
  std::uint32_t item = root_;
  while (position != size_left_of(item)) {
    const bool is_right = position > size_left_of(item);
    if (is_right) position -= size_left_of(item) + 1;
    item = nodes_[item].children[is_right];
  }
  return item;
}

std::uint32_t Sequence::position_of(std::uint32_t item) const {
  std::uint32_t position = size_left_of(item);
  for (; item != root_; item = nodes_[item].parent) {
    const std::uint32_t parent = nodes_[item].parent;
    if (nodes_[parent].children[1] == item) position += size_left_of(parent) + 1;
  }
  return position;
}

void Sequence::insert(std::uint32_t position, std::uint32_t item) {
  std::uint32_t parent = none_;
  std::uint32_t* link = &root_;
  while (*link != none_) {
    parent = *link;
    ++nodes_[parent].size;
    const bool is_right = position > size_left_of(parent);
    if (is_right) position -= size_left_of(parent) + 1;
    link = &nodes_[parent].children[is_right];
  }
  *link = item;
  nodes_[item] = {{none_, none_}, parent, 1};
  while (item != root_ && scrambled(item) > scrambled(nodes_[item].parent)) rotate_up(item);
}

void Sequence::erase(std::uint32_t item) {
  while (nodes_[item].size > 1) {
    const auto [left, right] = nodes_[item].children;
    rotate_up(right == none_ || (left != none_ && scrambled(left) > scrambled(right)) ? left : right);
  }
  link_to(item) = none_;
  for (std::uint32_t above = nodes_[item].parent; above != none_; above = nodes_[above].parent) --nodes_[above].size;
}

std::uint32_t& Sequence::link_to(std::uint32_t item) {
  if (item == root_) return root_;
  auto& siblings = nodes_[nodes_[item].parent].children;
  return siblings[siblings[1] == item];
}

void Sequence::rotate_up(std::uint32_t item) {
  Node& node = nodes_[item];
  const std::uint32_t parent = node.parent;
  Node& above = nodes_[parent];
  const bool is_right = above.children[1] == item;
  const std::uint32_t inner = node.children[!is_right];
  link_to(parent) = item;
  node.parent = above.parent;
  node.children[!is_right] = parent;
  above.parent = item;
  above.children[is_right] = inner;
  nodes_[inner].parent = parent;
  node.size = above.size;
  above.size = 1 + nodes_[above.children[0]].size + nodes_[above.children[1]].size;
}

}  // namespace tl::layout
