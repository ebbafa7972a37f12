#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/shape.h"
#include "formats/document.h"
#include "program/program.h"

namespace tl {

struct NamedShape {
  std::string name;  // As `input_named` takes it.
  Shape shape;
};

// An input of the entry graph answers to its id, then to its other names, then to that of the node that stands for it.
ValueId input_named(const Model& model, std::string_view name);

// Fills in the types and dimensions that the file leaves open, and reports nodes whose operands do not fit and shapes
// that differ from the stated ones as diagnostics. Reads no weights. A further call starts again from the types that
// the file states, but leaves earlier diagnostics. Returns the Program that it lowered, for cost; it cannot be run.
// Throws `usage` for a size of an input that the model does not have, or that contradicts the file.
Program infer_shapes(Document& document, std::span<const NamedShape> input_sizes = {});

}  // namespace tl
