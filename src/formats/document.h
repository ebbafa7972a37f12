#pragma once

#include <unordered_map>
#include <vector>

#include "catalog/catalog.h"
#include "core/byte_source.h"
#include "core/model.h"

namespace tl {

class Format;

// A decoded file, with what it takes to read its constants.
struct Document {
  const Format* format = nullptr;
  Model model;
  Catalog catalog;
  // One for each of model.files(); null where that file is missing.
  std::vector<Source> sources;
  // What the file states of the values that shape inference changed, by index.
  std::unordered_map<std::uint32_t, TensorType> types_before_inference;

  // Returns the index for Constant::source. The source may be null, or may hold bytes that the decoder made itself.
  std::uint32_t add_source(std::string_view name, Source source);
  // The stored bytes. Throws `invalid` if their file is missing or too short.
  Bytes read(const Constant& constant) const;
  // Null for an operator that the catalog does not know.
  const OperatorDefinition* definition_of(const Node& node) const;
};

}  // namespace tl
