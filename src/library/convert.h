// Between our own types and the public ones.
#pragma once

#include <vector>

#include "core/error.h"
#include "core/model.h"
#include "core/tensor.h"
#include "tensorloupe/error.h"
#include "tensorloupe/graph.h"
#include "tensorloupe/tensor.h"

namespace tl {

std::vector<tensorloupe::Graph> public_graphs(const Model& model);
std::vector<tensorloupe::Diagnostic> public_diagnostics(const Model& model);
tensorloupe::ErrorKind public_kind(ErrorKind kind);
tensorloupe::Tensor public_tensor(const Tensor& tensor);
// Throws `usage` if the type is unknown, or the elements are not those of the shape.
NamedTensor own_tensor(const tensorloupe::NamedTensor& input);

}  // namespace tl
