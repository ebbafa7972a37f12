// Pictures and their settings in messages.
#pragma once

#include <optional>
#include <string_view>

#include "core/image.h"
#include "viewer/message/message.h"

namespace tl {

void put_settings(Fields& fields, const ImageSettings& settings);
ImageSettings settings_in(const Fields& fields);

void add_picture(Message& message, std::string_view name, Picture picture);
// Moves it out of its buffer.
std::optional<Picture> take_picture(Message& message, std::string_view name);

}  // namespace tl
