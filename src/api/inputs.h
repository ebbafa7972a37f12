// From the files that a user gives to the tensors that a Session takes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/shapes.h"
#include "core/byte_source.h"
#include "core/error.h"
#include "core/image.h"
#include "formats/document.h"

namespace tl {

// Says that a file holds the pixels of a Picture.
struct PictureFile {
  std::int64_t width = 0;
  std::int64_t height = 0;
  ImageSettings settings;
};

// A .npy, a .npz or raw little-endian elements, told apart by content.
struct InputFile {
  std::string input;  // The input's name. Empty for a .npz, or where the model has one input.
  Source file;
  std::optional<Tensor> tensor;  // In place of a file.
  std::optional<PictureFile> picture;
  // In place of a file, numbers as a user typed them: all the elements, or one for each of them.
  std::string typed;
};

struct InputOptions {
  std::uint64_t seed = 0;
  // For seeded and raw inputs whose shape the model leaves open. A seeded input with no size takes that of an
  // input whose stated shape is the same; its other unknown dimensions are 1.
  std::vector<NamedShape> sizes;
  // Whether to move an array's channels between first and last place where that makes it fit.
  bool transpose = false;
};

struct PreparedInputs {
  std::vector<NamedTensor> tensors;  // One for each input of the entry graph, by id, in the model's types.
  std::vector<std::string> seeded;   // The ids of those that were not given.
};

// An array does not fit its input, but would with InputOptions::transpose.
class TransposeWouldFit : public Error {
 public:
  using Error::Error;
};

// Throws `usage`, naming both types, for an array that does not fit. Integers are taken where their values fit the
// input's type, and reals are rounded to it.
PreparedInputs prepare_inputs(const Document& document, std::span<const InputFile> files,
                              const InputOptions& options = {});

}  // namespace tl
