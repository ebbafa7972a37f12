#include "analysis/compare/arrangement.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tl::compare {
namespace {

using Order = std::vector<std::size_t>;

// Above this there are too many orders to try them all.
constexpr std::size_t highest_free_rank = 5;

Order same_order(std::size_t rank) {
  Order order(rank);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

// Of the axes after the first, the one at `pivot` comes to the front.
Order rotated_order(std::size_t rank, std::size_t pivot) {
  Order order = same_order(rank);
  std::rotate(order.begin() + 1, order.begin() + static_cast<std::ptrdiff_t>(pivot), order.end());
  return order;
}

// B is A transposed, and perhaps reshaped after.
Arrangement transposing_a(Dims a, const Order& order, ChannelMove move) {
  Arrangement arrangement{move};
  for (const std::size_t axis : order) {
    arrangement.dims.push_back(a[axis]);
    arrangement.strides.push_back(element_count(a.subspan(axis + 1)));
  }
  return arrangement;
}

// A is B transposed, and perhaps reshaped after.
Arrangement transposing_b(Dims b, const Order& order) {
  Arrangement arrangement{ChannelMove::other, {b.begin(), b.end()}, Shape(b.size())};
  std::int64_t stride = 1;
  for (std::size_t i = order.size(); i-- > 0; stride *= b[order[i]]) arrangement.strides[order[i]] = stride;
  return arrangement;
}

std::vector<Order> other_orders(std::size_t rank) {
  std::vector<Order> orders;
  Order order = same_order(rank);
  while (rank <= highest_free_rank && std::ranges::next_permutation(order).found) orders.push_back(order);
  return orders;
}

bool keeps_order(const Arrangement& arrangement) {
  Shape strides;
  for (std::size_t axis = 0; axis < arrangement.dims.size(); ++axis) {
    if (arrangement.dims[axis] != 1) strides.push_back(-arrangement.strides[axis]);
  }
  return std::ranges::is_sorted(strides);
}

}  // namespace

std::size_t Arrangement::place_in_a(std::size_t place_in_b) const {
  if (dims.empty()) return place_in_b;
  std::size_t place = 0;
  for (std::size_t axis = dims.size(); axis-- > 0;) {
    const auto length = static_cast<std::size_t>(dims[axis]);
    place += place_in_b % length * static_cast<std::size_t>(strides[axis]);
    place_in_b /= length;
  }
  return place;
}

Arrangement channels_to_last(Dims a) {
  if (a.size() < 3) return {};
  Arrangement arrangement = transposing_a(a, rotated_order(a.size(), 2), ChannelMove::to_last);
  return keeps_order(arrangement) ? Arrangement{} : arrangement;
}

std::vector<Arrangement> arrangements_of(Dims a, Dims b, ChannelMove likely) {
  const Shape long_a = without_ones(a);
  const Shape long_b = without_ones(b);
  std::vector<Arrangement> all{{}, channels_to_last(a)};
  if (a.size() >= 3) all.push_back(transposing_a(a, rotated_order(a.size(), a.size() - 1), ChannelMove::to_first));
  for (const Order& order : other_orders(long_a.size()))
    all.push_back(transposing_a(long_a, order, ChannelMove::other));
  const bool is_reshaped = !std::ranges::is_permutation(long_a, long_b);
  for (const Order& order : other_orders(is_reshaped ? long_b.size() : 0)) all.push_back(transposing_b(long_b, order));

  const auto fits = [&](const Arrangement& way) {
    return (way.dims.empty() ? long_a : without_ones(way.dims)) == long_b;
  };
  const auto is_useless = [&](const Arrangement& way) { return keeps_order(way) || (!is_reshaped && !fits(way)); };
  all.erase(std::remove_if(all.begin() + 1, all.end(), is_useless), all.end());
  auto likeliest = std::ranges::min_element(all, {}, [&](const Arrangement& way) {
    const bool is_likely = way.move == likely && likely != ChannelMove::other;
    return is_reshaped ? 0 : (fits(way) ? 0 : 2) + (is_likely ? 0 : 1);
  });
  std::iter_swap(all.begin(), likeliest);
  return all;
}

Shape index_of(std::uint64_t place, Dims dims) {
  Shape index(dims.size());
  for (std::size_t axis = dims.size(); axis-- > 0 && dims[axis] > 0;) {
    index[axis] = static_cast<std::int64_t>(place % static_cast<std::uint64_t>(dims[axis]));
    place /= static_cast<std::uint64_t>(dims[axis]);
  }
  return index;
}

}  // namespace tl::compare
