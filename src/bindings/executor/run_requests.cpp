// What the Run and Inside panels ask for.
#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/output_kinds.h"
#include "analysis/statistics.h"
#include "bindings/executor/executor.h"
#include "bindings/requested_inputs.h"
#include "core/flat_bytes.h"
#include "core/quantization.h"
#include "io/image.h"
#include "io/npz.h"
#include "viewer/message/image_fields.h"

namespace tl {
namespace {

constexpr double longest_backdrop_side = 1024;

// The part of the picture that the model saw, but sharp, and in its own colours and proportions.
Picture backdrop_of(const InputFile& given, const ImageAxes& axes) {
  const auto [width, height, settings] = *given.picture;
  const bool is_whole = settings.fit == ImageFit::stretch;
  const auto across = static_cast<double>(is_whole ? width : axes.width);
  const auto down = static_cast<double>(is_whole ? height : axes.height);
  const double zoom =
      std::min(static_cast<double>(std::max(width, height)), longest_backdrop_side) / std::max(across, down);
  return resized({width, height, given.file->read_all()}, std::llround(std::max(across * zoom, 1.0)),
                 std::llround(std::max(down * zoom, 1.0)), settings.fit);
}

// Of the first input that was given a picture, or else that could have been.
void add_backdrop(Message& reply, const Model& model, std::span<const NamedTensor> tensors,
                  std::span<const InputFile> files) {
  const auto picture = std::ranges::find_if(files, [](const InputFile& file) { return file.picture.has_value(); });
  for (std::size_t position = 0; position < tensors.size(); ++position) {
    const auto& [name, tensor] = tensors[position];
    const bool is_picture = picture != files.end();
    if (is_picture && picture->input != name) continue;
    const Value& value = model[model[model.graphs()[0].inputs][position]];
    const std::optional<ImageAxes> axes = picture_axes_of(
        tensor.type(), is_picture ? picture->picture->settings.place : channel_place_of(model[value.layout]));
    if (!axes || tensor.size() == 0 || (!is_picture && tensor.shape().size() < 3)) continue;
    add_picture(reply, "backdrop", is_picture ? backdrop_of(*picture, *axes) : picture_of(tensor, *axes));
    reply.set("width", axes->width).set("height", axes->height).set("place", std::to_underlying(axes->place));
    return;
  }
}

InspectedRun& last_run_of(Executor& executor) {
  if (!executor.last_run) fail_usage("run the model first");
  return *executor.last_run;
}

}  // namespace

Message run_request(Executor& executor, const Message& request) try {
  const RequestedInputs requested = inputs_in(request);
  Session& session = executor.session_for(requested.other_files);
  executor.last_run.reset();
  PreparedInputs inputs = prepare_inputs(executor.document, requested.files, requested.options);
  const InspectedRun& run =
      executor.last_run.emplace(executor.document, session, std::move(inputs.tensors), progress_of(request));
  Message reply = Message("reply").set("milliseconds", run.result().milliseconds).set("seeded", inputs.seeded.size());
  for (const NamedTensor& output : run.result().outputs) reply.add_tensor(output.name, output.tensor);
  add_backdrop(reply, executor.document.model, run.inputs(), requested.files);
  return reply;
} catch (const TransposeWouldFit& error) {
  return failure_of(error).set("transposeWouldFit", true);
}

Message outputs_npz_request(Executor& executor, const Message& /*request*/) {
  MemorySink sink;
  NpzWriter writer(sink);
  for (const NamedTensor& output : last_run_of(executor).result().outputs) writer.add(output.name, output.tensor);
  writer.finish();
  return reply_with(sink.take());
}

Message survey_request(Executor& executor, const Message& request) {
  InspectedRun& run = last_run_of(executor);
  Bytes bytes;
  flat::write(bytes, run.node_milliseconds());
  flat::write(bytes, run.summaries(progress_of(request)));
  return reply_with(std::move(bytes));
}

Message value_request(Executor& executor, const Message& request) {
  InspectedRun& run = last_run_of(executor);
  const Model& model = executor.document.model;
  const ValueId value{request.index("value")};
  // One pass over all values serves the next clicks too.
  run.summaries();
  Message reply = Message("reply").set("recomputed", !run.keeps(value));
  const Tensor& stored = run.value(value);
  const bool converts =
      request.flag("dequantized") && is_integer(stored.dtype()) && !model[value].quantization.scales.empty();
  const Tensor reals = converts ? dequantized(model, model[value].quantization, stored) : Tensor();
  reply.add_tensor("", converts ? reals : stored);
  flat::write(reply.buffers.emplace_back(), statistics_of(converts ? reals : stored));
  return reply.set("dequantized", converts);
}

}  // namespace tl
