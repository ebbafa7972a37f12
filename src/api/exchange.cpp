#include "api/exchange.h"

#include <utility>

#include "core/error.h"
#include "core/graph_order.h"
#include "formats/format.h"

namespace tl {

Tensor in_array_type(Tensor tensor) {
  const DType wide = tensor.dtype() == DType::float16 ? DType::float32 : widened(tensor.dtype());
  return wide == tensor.dtype() ? std::move(tensor) : tensor.converted(wide);
}

Tensor constant_named(const Document& document, std::string_view id) {
  const Model& model = document.model;
  // An id is unique only within a graph, and the entry graph comes first.
  for (const Graph& graph : model.graphs()) {
    for (const ValueId value : values_of(model, graph)) {
      if (model[value].is_constant && model[model[value].id] == id)
        return in_array_type(document.format->read_constant(document, value));
    }
  }
  fail_usage("the model has no constant named ", id);
}

}  // namespace tl
