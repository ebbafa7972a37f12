#pragma once

#include "program/builder.h"
#include "support/testing.h"

namespace tl::testing {

inline Var input(Builder& b, Shape shape, DType dtype = DType::float32) {
  return b.parameter({dtype, std::move(shape)});
}

// 0, 1, 2, ... as a constant, whose elements the Builder follows.
inline Var counting(Builder& b, const Shape& shape) { return b.reshape(b.iota(b.index(element_count(shape))), shape); }

inline std::string text_of(const Builder& b, Var x) { return type_text(b.type(x)); }

}  // namespace tl::testing
