#include "viewer/ui/texture.h"

#include <GLES3/gl3.h>

#include <algorithm>

#include "viewer/window.h"

namespace tl::ui {
namespace {

// What every WebGL 2 allows.
constexpr std::int64_t longest_side = 2048;

Picture thinned(const Picture& picture, std::int64_t step) {
  Picture thin = Picture::blank((picture.width + step - 1) / step, (picture.height + step - 1) / step);
  for (std::int64_t y = 0; y < thin.height; ++y) {
    for (std::int64_t x = 0; x < thin.width; ++x) {
      std::copy_n(&picture.pixels[picture.offset_of(y * step, x * step)], Picture::pixel_bytes,
                  &thin.pixels[thin.offset_of(y, x)]);
    }
  }
  return thin;
}

GLuint upload(const Picture& picture) {
  GLuint name = 0;
  glGenTextures(1, &name);
  glBindTexture(GL_TEXTURE_2D, name);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, static_cast<GLsizei>(picture.width), static_cast<GLsizei>(picture.height), 0,
               GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  return name;
}

}  // namespace

Texture::Texture(Picture picture)
    : picture_(std::move(picture)), size_(static_cast<float>(picture_.width), static_cast<float>(picture_.height)) {
  const std::int64_t side = std::max(picture_.width, picture_.height);
  if (side > longest_side) picture_ = thinned(picture_, (side + longest_side - 1) / longest_side);
}

Texture& Texture::operator=(Texture&& other) noexcept {
  std::swap(picture_, other.picture_);
  std::swap(size_, other.size_);
  std::swap(name_, other.name_);
  std::swap(graphics_number_, other.graphics_number_);
  return *this;
}

Texture::~Texture() {
  if (is_uploaded()) glDeleteTextures(1, &name_);
}

bool Texture::is_uploaded() const { return name_ != 0 && graphics_number_ == Window::current()->graphics_number(); }

ImVec2 Texture::size_within(ImVec2 room) const {
  return ImMax(ImFloor(size_ * std::min(room.x / size_.x, room.y / size_.y)), {8, 8});
}

void Texture::draw(const ImRect& area, float radius, const ImRect& part) const {
  if (!is_uploaded()) {
    name_ = upload(picture_);
    graphics_number_ = Window::current()->graphics_number();
  }
  ImGui::GetWindowDrawList()->AddImageRounded(ImTextureID{name_}, area.Min, area.Max, part.Min, part.Max,
                                              IM_COL32_WHITE, radius);
}

}  // namespace tl::ui
