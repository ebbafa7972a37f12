#include "program/composite/scatter.h"

namespace tl {

Var sparse_to_dense(Builder& b, Var coordinates, Var shape, Var values, Var others) {
  const Var rows = b.reshape(coordinates, {-1, b.dim(shape, 0)});
  const Var updates = b.broadcast(b.reshape(values, {-1}), b.sizes_of(rows, {0}));
  return b.emit(prim::ScatterNd{}, {b.broadcast(b.reshape(others, prim::Integers{}), shape), rows, updates});
}

}  // namespace tl
