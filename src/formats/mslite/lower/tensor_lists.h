// A tensor list is the tensor that stacking it would give, so its entries must have one shape. Until its first entry is
// set, a list may not know their rank or type: it is then "blank", a float32 vector with one zero for each entry.
#pragma once

#include "formats/lowering.h"

namespace tl::mslite {

bool is_tensor_list(const Model& model, ValueId value);

// For a constant, whose bytes describe a list but hold no entries.
Var stored_tensor_list(Lowering& lowering, ValueId value);

// Whether a list of the first type can only be a blank one, given that it becomes one of the second.
bool is_blank_form_of(const TensorType& type, const TensorType& later);

// The list itself, unless it is a blank form of that type.
Var tensor_list_as(Builder& b, Var list, const TensorType& type);

}  // namespace tl::mslite
