// Up to IR 7, a layer's weights are blobs with a size but no shape.
#pragma once

#include <string_view>

#include "core/attribute.h"
#include "core/shape.h"

namespace tl::openvino {

// The shape of a `weights` blob of `count` elements: [O, C / group, kernel...] for a convolution, [C, O / group,
// kernel...] for a deconvolution, [out, in] for FullyConnected, and [gates * hidden, input + hidden] for a recurrent
// cell. Flat for any other layer, and where the count does not fit. `input` is the shape of the layer's first input.
Shape weights_shape(std::string_view layer, const Attributes& attributes, Dims input, std::int64_t count);

}  // namespace tl::openvino
