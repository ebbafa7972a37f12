// The desc.json with which TOSA's reference model and conformance suite describe a test.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/attribute.h"
#include "core/byte_source.h"

namespace tl {

// Paths are relative to the description's folder.
struct TosaTest {
  struct Input {
    std::string name;
    std::string path;
  };

  std::string model_path;
  std::vector<Input> inputs;
  bool generates_inputs = false;  // The reference model makes them itself, so their files need not exist.
};

// Nothing for other JSON. Throws `invalid` for a description whose lists do not agree.
std::optional<TosaTest> tosa_test_in(const Literal& json);
// Nothing for any other file, which is then not read whole.
std::optional<TosaTest> read_tosa_test(const ByteSource& file);

}  // namespace tl
