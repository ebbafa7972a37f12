// How elements lie in memory. The tuned kernels compute on float32 and int32 lanes, whatever they read and write.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace tl::kernels {

enum class Storage : std::uint8_t { int8, uint8, int16, uint16, int32, int64, float32 };

// Calls visit.template operator()<Element>().
template <class Visit>
auto with_element(Storage storage, const Visit& visit) {
  switch (storage) {
    case Storage::int8: return visit.template operator()<std::int8_t>();
    case Storage::uint8: return visit.template operator()<std::uint8_t>();
    case Storage::int16: return visit.template operator()<std::int16_t>();
    case Storage::uint16: return visit.template operator()<std::uint16_t>();
    case Storage::int32: return visit.template operator()<std::int32_t>();
    case Storage::int64: return visit.template operator()<std::int64_t>();
    default: return visit.template operator()<float>();
  }
}

inline std::size_t size_of(Storage storage) {
  return with_element(storage, []<class Element> { return sizeof(Element); });
}

template <class Element>
using LaneOf = std::conditional_t<std::is_same_v<Element, float>, float, std::int32_t>;

inline constexpr std::size_t lane_bytes = 4;

// Parts of scratch memory start at cache lines.
inline constexpr std::size_t line_bytes = 64;

constexpr std::size_t rounded_up(std::size_t count, std::size_t unit) { return (count + unit - 1) / unit * unit; }

}  // namespace tl::kernels
