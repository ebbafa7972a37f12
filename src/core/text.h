// Small text helpers. <format> and <sstream> would add more to the download than all their callers.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tl {

// The shortest text that reads back as the same number: "0.1015625", "1e-05", "NaN", "-Infinity".
std::string number_text(double value);
std::string number_text(float value);

inline void append(std::string& text, std::string_view part) { text += part; }
void append_integer(std::string& text, std::int64_t value);
void append_integer(std::string& text, std::uint64_t value);

template <std::integral T>
void append(std::string& text, T value) {
  if constexpr (std::same_as<T, char>) {
    text += value;
  } else if constexpr (std::signed_integral<T>) {
    append_integer(text, static_cast<std::int64_t>(value));
  } else {
    append_integer(text, static_cast<std::uint64_t>(value));
  }
}

template <std::floating_point T>
void append(std::string& text, T value) {
  text += number_text(value);
}

// concat("axis ", 3, " of ", name)
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

template <class Items>
std::string join(const Items& items, std::string_view separator) {
  std::string text;
  bool first = true;
  for (const auto& item : items) {
    if (!first) text += separator;
    first = false;
    append(text, item);
  }
  return text;
}

std::string_view trim(std::string_view text);
// Trimmed pieces; blank text has none.
std::vector<std::string_view> split(std::string_view text, char separator);
// These three know ASCII letters only.
std::string lower_case(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);
bool contains_ignoring_case(std::string_view text, std::string_view part);

// The whole text must be the number, but for spaces around it. The locale plays no part.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<double> parse_real(std::string_view text);

// "1,234,567"
std::string grouped_text(std::uint64_t count);
// "1 node", "2 nodes"
std::string counted(std::uint64_t count, std::string_view noun);
// "812 B", "1.4 MB"
std::string byte_size_text(std::uint64_t bytes);

// Safe for a terminal or a one-line label: control characters and broken UTF-8 become \xNN.
std::string printable(std::string_view text);
// The same, but that line breaks stay.
std::string printable_lines(std::string_view text);
// For the text, or an attribute in double quotes, of HTML or SVG.
std::string markup_text(std::string_view text);
// At most `limit` bytes and then an ellipsis, cut between characters.
std::string shortened(std::string_view text, std::size_t limit);

inline std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace tl
