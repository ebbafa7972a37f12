// What an output is, by its shape and values, and what there is to see in it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/image.h"

namespace tl {

// Of a list of finite numbers, where the highest are, the highest first. Empty for any other tensor.
std::vector<std::size_t> top_classes(const Tensor& scores, std::size_t count);
// Whether the elements lie between 0 and 1 and sum to 1, as nearly as eight bits allow.
bool is_distribution(const Tensor& scores);

struct PlanarOutput {
  ImageAxes axes;
  bool can_be_image = false;  // It has one or three channels.
  bool can_be_mask = false;
  bool is_mask = false;  // The likelier of the two.
};

// For an output in the proportions of the input; with no input that is a picture, for one with one or three channels.
std::optional<PlanarOutput> planar_output_of(const Tensor& tensor, ChannelPlace place,
                                             const std::optional<ImageAxes>& input);

// The first image. Values between 0 and 1, or 0 and 255, keep that scale; any others are spread over it.
Picture picture_of(const Tensor& tensor, const ImageAxes& axes);
Picture picture_of(const Tensor& tensor, const ImageAxes& axes, double black, double white);

// For each place of the first image: the channel with the highest score; of one channel of whole numbers, that number;
// of any other one channel, whether it is over a half or, for logits, over zero.
std::vector<std::int32_t> classes_of(const Tensor& tensor, const ImageAxes& axes);

}  // namespace tl
