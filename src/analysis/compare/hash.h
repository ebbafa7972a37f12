#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace tl::compare {

// 64 bits also where size_t has 32: among a million nodes, 32 would collide.
using Hash = std::uint64_t;

inline Hash mixed(Hash seed, std::uint64_t number) {
  Hash hash = seed * 0x9E3779B97F4A7C15U + number + 1;
  hash = (hash ^ hash >> 30U) * 0xBF58476D1CE4E5B9U;
  hash = (hash ^ hash >> 27U) * 0x94D049BB133111EBU;
  return hash ^ hash >> 31U;
}

inline Hash hash_of(std::string_view text) {
  Hash hash = 0xCBF29CE484222325U;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001B3U;
  return hash;
}

}  // namespace tl::compare
