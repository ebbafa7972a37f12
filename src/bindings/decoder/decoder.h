// The decoder's worker holds one opened file, and answers the viewer's requests about it.
// A request is one function here and one line of the table in engine_module.cpp. It may throw.
#pragma once

#include <optional>

#include "api/open.h"
#include "bindings/worker.h"
#include "program/program.h"
#include "scene/scene.h"

namespace tl {

struct Decoder {
  OpenedFiles opened;
  std::optional<Program> program;  // What the last analysis lowered.
  // Before any analysis. Kept where inputs can be sized, so that each size is checked afresh.
  std::optional<Model> stated_model;
  ConstantTexts small_constants;  // From the first analysis on.
  // Of the last scene that was sent.
  SceneOptions options;
  std::size_t scene_hash = 0;

  Document& document() { return opened.document; }
  const Model& model() const { return opened.document.model; }
};

// For the page: see web/opener.ts.
Message open_request(Decoder& decoder, const Message& request);
// The scene for the SceneOptions in the first buffer.
Message lay_out_request(Decoder& decoder, const Message& request);
// The model after shape inference and the checks, and its scene if that differs from the last.
Message analyse_request(Decoder& decoder, const Message& request);
// The tensor of the constant with the index `value`, `dequantized` if asked; and in the last buffer its Statistics.
Message constant_request(Decoder& decoder, const Message& request);
// The request's tensor as a .npy file.
Message npy_request(Decoder& decoder, const Message& request);
// All constants as a .npz file, with a `message` if some could not be read.
Message weights_request(Decoder& decoder, const Message& request);
// The total and the nodes of a ModelCost, and the same as a CSV file.
Message cost_request(Decoder& decoder, const Message& request);
Message cost_csv_request(Decoder& decoder, const Message& request);
// The verdicts against the last of the tables.
Message support_request(Decoder& decoder, const Message& request);
// What the input `value` would get of the one picture among the request's inputs.
Message preview_request(Decoder& decoder, const Message& request);
// The labels, the figures for nodes, or the test that the text in the first buffer holds.
Message side_file_request(Decoder& decoder, const Message& request);
// The StructureDiff of two models: see bindings/compared_files.h.
Message compare_structure_request(Decoder& decoder, const Message& request);
// What there is to find of each node, in the form that web/search.ts reads.
Message search_index_request(Decoder& decoder, const Message& request);
// For web/library: the JSON of `inspect` for the request's files; or, with `asksForMissing`, those that are `missing`.
Message describe_request(Decoder& decoder, const Message& request);
// For web/library: the tensor of the constant with the id `name`.
Message named_constant_request(Decoder& decoder, const Message& request);

// Builds the scene of decoder.options, and notes that it was sent.
Bytes next_scene(Decoder& decoder);

}  // namespace tl
