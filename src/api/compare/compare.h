// Compares two models, or a model with the dumps of a board. docs/compare.md describes the method.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "analysis/compare/values.h"
#include "api/inputs.h"
#include "api/session.h"
#include "formats/document.h"

namespace tl::compare {

struct RunRequest {
  // For whichever model they fit. The other gets the same numbers, in its own layout and type.
  std::vector<InputFile> files;
  // For a B that must be fed differently.
  std::vector<InputFile> files_of_b;
  InputOptions inputs;
  RunOptions options;  // Of these, the limits and `progress` count.
  std::size_t batch_elements = usual_batch_elements;
};

// Infers the document's shapes. It must outlive the result.
Side side_of(Document& document);

// Both documents get their shapes inferred, and must outlive it.
class ModelPair {
 public:
  // Throws `unsupported` for a file that holds no graph.
  ModelPair(Document& a, Document& b, const Tolerances& tolerances = {});
  ModelPair(const ModelPair&) = delete;
  ModelPair& operator=(const ModelPair&) = delete;

  const StructureDiff& structure() const { return structure_; }
  // Runs A twice and B three times, and more where a fault hides pairs. A module that never calls this carries no
  // kernels.
  ValueDiff values(const RunRequest& request) const;

 private:
  const Document& document_a_;
  const Document& document_b_;
  Side a_;
  Side b_;
  Comparison comparison_;
  StructureDiff structure_;
};

// A dump is a .npy, raw little-endian elements, or an array of a .npz. With no input files, the inputs' dumps are used.
ValueDiff compare_with_dumps(Document& document, std::span<const Source> dumps, const RunRequest& request,
                             const Tolerances& tolerances = {});

}  // namespace tl::compare
