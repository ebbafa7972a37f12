#pragma once

#include <utility>

#include "core/image.h"
#include "viewer/ui/paint.h"

namespace tl::ui {

// A picture on the graphics card. Its pixels stay sharp when it is enlarged. End it before the Window.
class Texture {
 public:
  Texture() = default;
  explicit Texture(Picture picture);
  Texture(Texture&& other) noexcept { *this = std::move(other); }
  Texture& operator=(Texture&& other) noexcept;
  ~Texture();

  explicit operator bool() const { return !picture_.pixels.empty(); }
  // As large as fits into `room`, in the picture's proportions.
  ImVec2 size_within(ImVec2 room) const;
  // `part` is in shares of the picture.
  void draw(const ImRect& area, float radius = 0, const ImRect& part = {0, 0, 1, 1}) const;

 private:
  bool is_uploaded() const;

  Picture picture_;  // Kept, since a context that is lost takes its textures with it.
  ImVec2 size_;
  mutable unsigned name_ = 0;
  mutable std::uint32_t graphics_number_ = 0;
};

}  // namespace tl::ui
