#pragma once

#include <span>
#include <string>

#include "core/shape.h"
#include "formats/document.h"
#include "program/program.h"

namespace tl {

struct NamedShape {
  std::string name;  // An input's id, name or alias.
  Shape shape;
};

// Fills in the types and dimensions that the file leaves open, and reports nodes whose operands do not fit and shapes
// that differ from the stated ones as diagnostics. Reads no weights. A further call starts again from the types that
// the file states, but leaves earlier diagnostics. Returns the Program that it lowered, for cost; it cannot be run.
// Throws `usage` for a size of an input that the model does not have, or that contradicts the file.
Program infer_shapes(Document& document, std::span<const NamedShape> input_sizes = {});

}  // namespace tl
