#include "core/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>

namespace tl {
namespace {

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
bool same_letter(char a, char b) { return lower(a) == lower(b); }
bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }
bool is_continuation(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }

// Tries ever more digits. std::to_chars would do it in one step, but brings 100 kB of tables.
template <class Real>
std::string shortest_text(Real value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Infinity" : "-Infinity";
  std::array<char, 32> digits{};
  for (int precision = std::numeric_limits<Real>::digits10;; ++precision) {
    std::snprintf(digits.data(), digits.size(), "%.*g", precision, static_cast<double>(value));
    const bool reads_back = static_cast<Real>(std::strtod(digits.data(), nullptr)) == value;
    if (reads_back || precision == std::numeric_limits<Real>::max_digits10) return digits.data();
  }
}

// The length of the printable character at the start of the text, or 0 if there is none.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const std::size_t length = 2 + (lead >= 0xE0 ? 1 : 0) + (lead >= 0xF0 ? 1 : 0);
  if (text.size() < length) return 0;
  std::uint32_t code = lead & (0x7FU >> length);
  for (const char c : text.substr(1, length - 1)) {
    if (!is_continuation(c)) return 0;
    code = code << 6U | (static_cast<unsigned char>(c) & 0x3FU);
  }
  // Two-byte characters start after the C1 controls, which terminals also obey.
  constexpr std::array<std::uint32_t, 3> smallest{0xA0, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  const bool is_noncharacter = code == 0xFFFE || code == 0xFFFF;
  // These would turn the text after the name around too.
  const bool sets_direction = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  if (is_surrogate || is_noncharacter || sets_direction) return 0;
  return code >= smallest[length - 2] && code <= 0x10FFFF ? length : 0;
}

}  // namespace

std::string number_text(double value) { return shortest_text(value); }
std::string number_text(float value) { return shortest_text(value); }

void append_integer(std::string& text, std::int64_t value) { text += std::to_string(value); }
void append_integer(std::string& text, std::uint64_t value) { text += std::to_string(value); }

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  if (trim(text).empty()) return pieces;
  while (true) {
    const std::size_t end = text.find(separator);
    pieces.push_back(trim(text.substr(0, end)));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), lower);
  return result;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) { return std::ranges::equal(a, b, same_letter); }

bool contains_ignoring_case(std::string_view text, std::string_view part) {
  return part.empty() || !std::ranges::search(text, part, same_letter).empty();
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  // Nearly every number in a text format is a few digits, which from_chars is slow to check for overflow.
  std::uint32_t small = 0;
  std::size_t digits = 0;
  for (; digits < std::min<std::size_t>(text.size(), 9) && text[digits] >= '0' && text[digits] <= '9'; ++digits) {
    small = 10 * small + static_cast<std::uint32_t>(text[digits] - '0');
  }
  if (digits > 0 && digits == text.size()) return small;

  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::int64_t value = 0;
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return value;
}

std::optional<double> parse_real(std::string_view text) {
  // Emscripten's library has no from_chars for reals. We never call setlocale, so strtod reads a point.
  const std::string digits(trim(text));
  char* end = nullptr;
  const double value = std::strtod(digits.c_str(), &end);
  if (digits.empty() || end != digits.c_str() + digits.size()) return std::nullopt;
  return value;
}

std::string grouped_text(std::uint64_t count) {
  std::string text = std::to_string(count);
  for (std::size_t at = text.size(); at > 3; at -= 3) text.insert(at - 3, 1, ',');
  return text;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return concat(grouped_text(count), " ", noun, count == 1 ? "" : "s");
}

std::string byte_size_text(std::uint64_t bytes) {
  if (bytes < 1000) return concat(bytes, " B");
  constexpr std::array units{"kB", "MB", "GB", "TB", "PB", "EB"};
  std::size_t unit = 0;
  double size = static_cast<double>(bytes) / 1000;
  for (; size >= 999.95; size /= 1000) ++unit;
  const std::int64_t tenths = std::llround(size * 10);
  return concat(tenths / 10, ".", tenths % 10, " ", units[unit]);
}

std::string printable(std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef";
  std::string result;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t length = printable_length(text.substr(at));
    if (length == 0) {
      const auto byte = static_cast<unsigned char>(text[at]);
      result += text.substr(copied, at - copied);
      result += {'\\', 'x', hex[byte >> 4U], hex[byte & 15U]};
      copied = at + 1;
    }
    at += std::max<std::size_t>(length, 1);
  }
  result += text.substr(copied);
  return result;
}

std::string printable_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) lines.push_back(printable(line));
  return join(lines, "\n");
}

std::string markup_text(std::string_view text) {
  std::string result;
  for (const char& c : text) {
    result += c == '&'   ? "&amp;"
              : c == '<' ? "&lt;"
              : c == '>' ? "&gt;"
              : c == '"' ? "&quot;"
                         : std::string_view(&c, 1);
  }
  return result;
}

std::string shortened(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string(text);
  while (limit > 0 && is_continuation(text[limit])) --limit;
  return concat(text.substr(0, limit), "…");
}

}  // namespace tl
