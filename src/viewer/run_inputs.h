// What the user has chosen to feed the model, for a run or for a comparison.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model.h"
#include "viewer/image_choice.h"
#include "viewer/message/message.h"
#include "viewer/ui/texture.h"

namespace tl {

// A file that the page holds.
struct GivenFile {
  std::uint32_t handle = 0;
  std::string name;
  // Of a picture, which the page has decoded; otherwise 0.
  std::int64_t width = 0;
  std::int64_t height = 0;

  bool is_picture() const { return width > 0; }
};

// What the model will get of a picture.
struct Preview {
  std::optional<Fields> asked;  // The request that it is the answer to.
  bool is_waiting = false;
  ui::Texture texture;
  std::string caption;
  std::string warning;
  std::string failure;
};

struct RunInput {
  ValueId value;
  std::string id;
  TensorType type;  // As the file states it.
  std::optional<GivenFile> file;
  std::string awaited;  // The name of the file that a test has for it.
  std::string size;
  std::string numbers;
  ImageChoice image;
  Preview preview;

  // An array brings its own.
  bool needs_size() const;
  // These throw `usage` for a field that cannot be read.
  std::optional<Fields> size_record() const;
  Fields file_record() const;
};

class RunInputs {
 public:
  RunInputs() = default;
  explicit RunInputs(const Model& model);

  std::vector<RunInput> inputs;  // Of the entry graph.
  std::optional<GivenFile> archive;
  std::string test_name;  // Of the description that says which file is for which input.
  std::string seed;
  bool transposes = false;
  std::string problem;  // With the last file that was given.

  // With no input named, it goes to the input of its own name, or else to the first that is free and can take it.
  void take(GivenFile file, std::string_view input);
  // Each record has the fields `input` and `file`.
  void take_test(std::string_view name, const std::vector<Fields>& records);
  void remove_test();

  // For Workspace::analyse, and for bindings/requested_inputs.h. Both throw `usage` for a field that cannot be read.
  std::vector<Fields> sizes() const;
  void add_to(Message& request) const;

 private:
  RunInput* input_for(const GivenFile& file);

  std::vector<GivenFile> dropped_;  // A test may name them later.
};

}  // namespace tl
