// What the viewer asks about the files that a user gives, before any run.
#include <algorithm>
#include <cmath>

#include "analysis/statistics.h"
#include "api/image_input.h"
#include "api/side_file.h"
#include "bindings/decoder/decoder.h"
#include "bindings/requested_inputs.h"
#include "core/flat_bytes.h"
#include "viewer/message/image_fields.h"

namespace tl {
namespace {

constexpr std::size_t most_strangers_named = 3;

void add_to(Message& reply, const Labels& labels) {
  for (const std::string& label : labels) reply.add("labels", Literal::of_string(label));
}

void add_to(Message& reply, const TosaTest& test) {
  reply.set("isTest", true);
  for (const auto& [name, path] : test.inputs)
    reply.add("inputs", Fields().set("input", name).set("file", file_name_of(path)));
}

void add_to(Message& reply, const NodeFigures& figures) {
  for (const FigureColumn& column : figures.columns) {
    reply.add("columns", Fields().set("title", column.title));
    flat::write(reply.buffers.emplace_back(), column.by_node);
  }
  std::string account = concat(counted(figures.matched_rows, "row"), " matched.");
  if (const std::size_t count = figures.strangers.size(); count > 0) {
    account += concat(" ", grouped_text(count), " named no node: ",
                      join(std::span(figures.strangers).first(std::min(count, most_strangers_named)), ", "),
                      count > most_strangers_named ? "…" : ".");
  }
  for (const std::string& refusal : figures.refusals) account += concat(" Left out ", refusal, ".");
  reply.set("account", account);
}

}  // namespace

Message preview_request(Decoder& decoder, const Message& request) {
  const Model& model = decoder.stated_model ? *decoder.stated_model : decoder.model();
  const RequestedInputs inputs = inputs_in(request);
  const InputFile& given = inputs.files.front();
  const ValueId input{request.index("value")};
  TensorType type = model.type_of(input);
  if (!inputs.options.sizes.empty()) type.shape = inputs.options.sizes.front().shape;
  const auto [width, height, settings] = *given.picture;
  const ImageInput image = image_input_of(model, input, type, {width, height, given.file->read_all()}, settings);

  const Statistics statistics = statistics_of(image.reals);
  Message reply = Message("reply").set("tensor", type_text(image.tensor.type()));
  reply.set("lowest", statistics.lowest).set("highest", statistics.highest);
  reply.set("clipped", static_cast<double>(image.clipped) / static_cast<double>(image.tensor.size()));
  add_picture(reply, "preview", preview_of(image, settings));
  return reply;
}

Message side_file_request(Decoder& decoder, const Message& request) {
  const std::string_view purpose = request.text("purpose");
  const SideFile content = read_side_file(decoder.model(), request.text("name"), as_text(request.buffers[0]),
                                          purpose == "labels"    ? SidePurpose::labels
                                          : purpose == "figures" ? SidePurpose::figures
                                                                 : SidePurpose::any);
  Message reply("reply");
  std::visit([&](const auto& read) { add_to(reply, read); }, content);
  return reply;
}

}  // namespace tl
