#include "viewer/message/image_fields.h"

#include "core/text.h"

namespace tl {

void put_settings(Fields& fields, const ImageSettings& settings) {
  fields.set("fit", std::to_underlying(settings.fit)).set("place", std::to_underlying(settings.place));
  fields.set("bgr", settings.is_bgr);
  for (std::size_t channel = 0; channel < settings.mean.size(); ++channel) {
    fields.set(concat("mean", channel), settings.mean[channel]).set(concat("scale", channel), settings.scale[channel]);
  }
}

ImageSettings settings_in(const Fields& fields) {
  ImageSettings settings{static_cast<ImageFit>(fields.index("fit")), static_cast<ChannelPlace>(fields.index("place")),
                         fields.flag("bgr")};
  for (std::size_t channel = 0; channel < settings.mean.size(); ++channel) {
    settings.mean[channel] = fields.number(concat("mean", channel));
    settings.scale[channel] = fields.number(concat("scale", channel));
  }
  return settings;
}

void add_picture(Message& message, std::string_view name, Picture picture) {
  message.add(name,
              Fields().set("width", picture.width).set("height", picture.height).set("buffer", message.buffers.size()));
  message.buffers.push_back(std::move(picture.pixels));
}

std::optional<Picture> take_picture(Message& message, std::string_view name) {
  if (!message.has(name)) return std::nullopt;
  const Fields header = message.records(name).front();
  return Picture{header.integer("width"), header.integer("height"), std::move(message.buffers[header.index("buffer")])};
}

}  // namespace tl
