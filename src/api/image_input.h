// A picture as one input of a model.
#pragma once

#include "core/image.h"
#include "core/model.h"

namespace tl {

struct ImageInput {
  ImageAxes axes;
  Tensor tensor;            // In the input's own shape and type.
  Tensor reals;             // What its elements stand for.
  std::size_t clipped = 0;  // Elements that lay outside the range of an integer input.
};

// `type` is the input's, with any sizes that the user gave. A height and width that are still open are the picture's,
// reduced to at most 1024. Throws `usage` for an input that is no image.
ImageInput image_input_of(const Model& model, ValueId input, const TensorType& type, const Picture& picture,
                          const ImageSettings& settings);

// The input's first three channels as red, green and blue, from the lowest value that the settings can give to the
// highest.
Picture preview_of(const ImageInput& image, const ImageSettings& settings);

}  // namespace tl
