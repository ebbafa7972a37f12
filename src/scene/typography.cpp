#include "scene/typography.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace tl {
namespace {

using namespace measures;

// The advances of ' ' to '~', in hundredths of the font size.
using Advances = std::array<std::uint8_t, 95>;
constexpr Advances regular_advances{24, 28, 42, 71, 60, 93, 69, 24, 34, 34, 45, 60, 27, 40, 27, 38, 60, 60, 60,
                                    60, 60, 60, 60, 60, 60, 60, 29, 29, 60, 60, 60, 48, 89, 64, 65, 62, 67, 58,
                                    56, 70, 71, 40, 51, 63, 50, 81, 71, 71, 61, 71, 64, 58, 57, 68, 61, 89, 61,
                                    59, 58, 32, 38, 32, 60, 56, 60, 53, 58, 50, 58, 55, 32, 53, 57, 25, 25, 53,
                                    27, 87, 57, 56, 58, 58, 37, 49, 35, 57, 49, 77, 51, 50, 46, 34, 31, 34, 60};
constexpr Advances strong_advances{24, 31, 47, 66, 60, 96, 71, 26, 34, 34, 56, 60, 30, 40, 30, 44, 60, 60, 60,
                                   60, 60, 60, 60, 60, 60, 60, 32, 32, 60, 60, 60, 49, 90, 67, 66, 64, 69, 60,
                                   58, 71, 72, 42, 54, 68, 52, 82, 72, 71, 64, 71, 66, 61, 58, 69, 64, 95, 66,
                                   63, 60, 33, 44, 33, 60, 56, 60, 56, 60, 51, 60, 56, 35, 54, 59, 28, 28, 56,
                                   29, 89, 59, 56, 60, 60, 39, 50, 37, 59, 52, 82, 54, 52, 50, 36, 38, 36, 60};
constexpr float capital_height = 0.7F;
constexpr std::int32_t least_box_width = 64;
constexpr std::int32_t column_gap = 12;
constexpr std::int32_t label_height = 14;
constexpr std::int32_t label_indent = 6;

// By the first byte of its UTF-8: Latin signs such as "×", other alphabets, ideographs, emoji.
int guessed_advance(unsigned char byte) {
  return byte < 0xC0 ? 0 : byte < 0xC4 ? 60 : byte < 0xE0 ? 70 : byte < 0xF0 ? 100 : 125;
}

float centered_baseline(std::int32_t top, std::int32_t height, TextRole role) {
  return std::round(static_cast<float>(top) + (static_cast<float>(height) + capital_height * font_size(role)) / 2);
}

// A label starts beyond the card that shows from behind a fold.
Point label_offset(const Scene& scene, const Edge& edge) {
  const std::int32_t offset = scene[edge.source].is_fold() ? fold_offset + 1 : 0;
  return scene.direction == Direction::top_down ? Point{0, offset} : Point{offset, 0};
}

bool is_pill(const Box& box) { return box.kind == BoxKind::input || box.kind == BoxKind::output; }

}  // namespace

float font_size(TextRole role) {
  constexpr std::array sizes{12.5F, 9.5F, 11.0F, 11.0F, 10.5F};
  return sizes[std::to_underlying(role)];
}

std::int32_t text_width(std::string_view text, TextRole role) {
  const Advances& advances = is_strong(role) ? strong_advances : regular_advances;
  int total = 0;
  for (const unsigned char byte : text)
    total += byte >= ' ' && byte <= '~' ? advances[byte - ' '] : guessed_advance(byte);
  return static_cast<std::int32_t>(std::ceil(static_cast<float>(total) * font_size(role) / 100));
}

layout::Size size_of(const Scene& scene, const Box& box) {
  std::int32_t width = text_width(scene[box.title], TextRole::title) + (is_pill(box) ? side_padding : 4);
  if (!box.tag.empty()) width += column_gap + text_width(scene[box.tag], TextRole::tag);
  for (const BoxRow& row : scene[box.rows]) {
    width = std::max(width, text_width(scene[row.label], TextRole::row_label) + column_gap +
                                text_width(scene[row.detail], TextRole::row_detail));
  }
  const auto rows = static_cast<std::int32_t>(box.rows.count);
  // Both are even, so that the middle of a side is a whole pixel.
  const auto even = [](std::int32_t length) { return length + length % 2; };
  return {even(std::max(width + 2 * side_padding, least_box_width)),
          even(header_height + (rows == 0 ? 0 : rows * row_height + 2 * rows_padding))};
}

layout::Size label_size(const Scene& scene, const Edge& edge) {
  if (edge.label.empty()) return {};
  const Point offset = label_offset(scene, edge);
  return {offset.x + text_width(scene[edge.label], TextRole::edge_label) + label_indent + 2, offset.y + label_height};
}

void runs_of(const Scene& scene, const Box& box, std::vector<TextRun>& runs) {
  const auto width = static_cast<float>(box.bounds.width());
  const float left = side_padding;
  const float right = width - side_padding;
  const std::int32_t title_height = box.rows.empty() ? box.bounds.height() : header_height;
  const auto add = [&](Text text, TextRole role, float x, std::int32_t top, std::int32_t height, float anchor) {
    if (!text.empty()) runs.push_back({scene[text], role, x, centered_baseline(top, height, role), anchor});
  };
  runs.clear();
  const bool is_alone = box.rows.empty() && box.tag.empty();
  add(box.title, TextRole::title, is_alone ? width / 2 : left, 0, title_height, is_alone ? 0.5F : 0);
  add(box.tag, TextRole::tag, right, 0, title_height, 1);
  std::int32_t top = header_height + rows_padding;
  for (const BoxRow& row : scene[box.rows]) {
    add(row.label, TextRole::row_label, left, top, row_height, 0);
    add(row.detail, TextRole::row_detail, right, top, row_height, 1);
    top += row_height;
  }
}

TextRun label_run(const Scene& scene, const Edge& edge) {
  const float indent = scene.direction == Direction::top_down ? label_indent : label_indent - 2;
  const Point offset = label_offset(scene, edge);
  return {scene[edge.label], TextRole::edge_label, static_cast<float>(offset.x) + indent,
          centered_baseline(offset.y, label_height, TextRole::edge_label)};
}

std::int32_t corner_radius_of(const Box& box) { return is_pill(box) ? header_height / 2 : corner_radius; }

}  // namespace tl
