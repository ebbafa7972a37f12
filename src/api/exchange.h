// What the JavaScript and C++ libraries exchange with their users: tensors by name, in types that have arrays.
#pragma once

#include <string_view>
#include <vector>

#include "core/tensor.h"
#include "formats/document.h"

namespace tl {

class Session;

// Widened as for NumPy; and float16, for which neither language has an array everywhere, to float32.
Tensor in_array_type(Tensor tensor);

// As it is stored, so not dequantised. Throws `usage` if the model has no constant with that id.
Tensor constant_named(const Document& document, std::string_view id);

// Inputs are matched and converted as by prepare_inputs, but none may be left out.
std::vector<NamedTensor> run_on_arrays(const Document& document, Session& session, std::vector<NamedTensor> inputs);

}  // namespace tl
