#pragma once

#include "program/builder.h"

namespace tl {

// As TensorFlow's: a tensor of `shape` that holds `values` at the rows of `coordinates`, and `others` elsewhere. One
// value may serve all rows.
Var sparse_to_dense(Builder& b, Var coordinates, Var shape, Var values, Var others);

}  // namespace tl
