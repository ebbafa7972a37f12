// What a class is called and which colour it has, wherever a result shows it.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "scene/palette.h"

namespace tl {

class ClassNames {
 public:
  // `class_count` is 0 where the output does not show it.
  ClassNames(std::span<const std::string> labels, std::size_t class_count)
      : labels_(labels), class_count_(class_count) {}

  // Printable; empty for a class with no label.
  std::string label_of(std::int64_t index) const;
  // Its label, or "class 7".
  std::string name_of(std::int64_t index) const;
  // What the user should know of how the labels fit the classes, or nothing.
  std::string remark() const;

 private:
  // Of many classes, the first is often a background that either the model or the labels leave out.
  std::int64_t shift() const;

  std::span<const std::string> labels_;
  std::size_t class_count_;
};

Color class_color(std::int64_t index);

}  // namespace tl
