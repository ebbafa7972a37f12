#include "api/compare/compare.h"
#include "api/shapes.h"
#include "formats/format.h"

namespace tl::compare {

Side side_of(Document& document) {
  const Model& model = document.model;
  if (model.graphs().empty()) {
    fail_unsupported(model.files().empty() ? "this" : model[model.files()[0].name], " is ", model[model.header.title],
                     ", which holds no graph to compare");
  }
  infer_shapes(document);
  return {model, [&document](ValueId value) { return document.format->read_constant(document, value); }};
}

ModelPair::ModelPair(Document& a, Document& b, const Tolerances& tolerances)
    : document_a_(a),
      document_b_(b),
      a_(side_of(a)),
      b_(side_of(b)),
      comparison_(a_, b_, tolerances),
      structure_(structure_diff(comparison_)) {}

}  // namespace tl::compare
