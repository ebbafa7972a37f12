#include "viewer/panels/class_names.h"

#include <array>

#include "core/text.h"

namespace tl {

std::int64_t ClassNames::shift() const {
  const std::int64_t extra = std::ssize(labels_) - static_cast<std::int64_t>(class_count_);
  return class_count_ > 0 && !labels_.empty() && (extra == 1 || extra == -1) ? extra : 0;
}

std::string ClassNames::label_of(std::int64_t index) const {
  const std::int64_t line = index + shift();
  return line >= 0 && line < std::ssize(labels_) ? printable(shortened(labels_[static_cast<std::size_t>(line)], 200))
                                                 : "";
}

std::string ClassNames::name_of(std::int64_t index) const {
  const std::string label = label_of(index);
  return label.empty() ? concat("class ", index) : label;
}

std::string ClassNames::remark() const {
  if (labels_.empty() || class_count_ == 0 || labels_.size() == class_count_) return "";
  const std::string counts = concat(counted(labels_.size(), "label"), " for ", grouped_text(class_count_), " classes");
  if (shift() == 0) return concat(counts, ": they may be another model's.");
  return concat(counts, shift() > 0 ? ": the first label is skipped." : ": class 0 is taken as the background.");
}

// After Okabe and Ito's colours, which colour-blind eyes tell apart. All are light enough for black letters.
Color class_color(std::int64_t index) {
  constexpr std::array<std::uint32_t, 8> colors{0x56B4E9, 0xFFB000, 0x2FD3A0, 0xF28FC7,
                                                0xF0E442, 0xFF7A4D, 0xA79BFF, 0xB5E36B};
  return Color::of(colors[static_cast<std::uint64_t>(index) % colors.size()]);
}

}  // namespace tl
