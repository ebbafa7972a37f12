#include <algorithm>
#include <functional>
#include <utility>

#include "analysis/support.h"
#include "api/check.h"
#include "api/render.h"
#include "bindings/decoder/decoder.h"
#include "scene/scene.h"

namespace tl {
namespace {

bool has_open_inputs(const Model& model) {
  const auto is_open = [&](ValueId input) { return input && !model.type_of(input).is_static(); };
  return !model.graphs().empty() && std::ranges::any_of(model[model.graphs()[0].inputs], is_open);
}

}  // namespace

Bytes next_scene(Decoder& decoder) {
  Bytes scene = build_scene(decoder.model(), decoder.options, decoder.small_constants).serialize();
  decoder.scene_hash = std::hash<std::string_view>()(as_text(scene));
  return scene;
}

Message lay_out_request(Decoder& decoder, const Message& request) {
  decoder.options = SceneOptions::deserialize(request.buffers[0]);
  return reply_with(next_scene(decoder));
}

Message analyse_request(Decoder& decoder, const Message& request) {
  if (decoder.stated_model) {
    decoder.document().model = *decoder.stated_model;
  } else if (has_open_inputs(decoder.model())) {
    decoder.stated_model = decoder.model();
  }
  decoder.program = check(decoder.document(), sizes_of(request));
  // They lie all over the weights, of which a server would then have to send most.
  if (decoder.small_constants.empty() && !request.flag("hasRemoteFiles"))
    decoder.small_constants = small_constants_of(decoder.document());
  Message reply = reply_with(decoder.model().serialize());
  const std::size_t last_hash = decoder.scene_hash;
  Bytes scene = next_scene(decoder);
  if (decoder.scene_hash != last_hash) reply.buffers.push_back(std::move(scene));
  return reply;
}

Message support_request(Decoder& decoder, const Message& /*request*/) {
  Message reply("reply");
  for (const NodeSupport& finding :
       support_of(decoder.model(), decoder.document().catalog, decoder.opened.tables.back().model)) {
    Fields fields = Fields().set("node", finding.node.index).set("verdict", std::to_underlying(finding.verdict));
    reply.add("nodes", fields.set("reason", finding.reason).set("entry", finding.entry_label).set("row", finding.row));
  }
  return reply;
}

// A line for each node. Tabs part its names, type, attributes, element types and shapes; each item of these ends in a
// form feed. Printable text has none of the three.
Message search_index_request(Decoder& decoder, const Message& /*request*/) {
  constexpr std::size_t longest_item = 1000;
  const Model& model = decoder.model();
  std::string index;
  const auto add = [&](std::string_view item) { index += concat(printable(item.substr(0, longest_item)), '\f'); };
  for (const Node& node : model.nodes()) {
    std::vector<const Value*> outputs;
    for (const Port& port : model[node.outputs]) {
      if (port.value) outputs.push_back(&model[port.value]);
    }
    add(model[node.id]);
    for (const Value* output : outputs) add(model[output->id]);
    index += '\t';
    add(model[node.type]);
    index += '\t';
    for (const Attribute& attribute : model[node.attributes])
      add(concat(attribute.name, '=', literal_text(attribute.value)));
    index += '\t';
    for (const Value* output : outputs) add(name_of(output->dtype));
    index += '\t';
    for (const Value* output : outputs) {
      if (output->has_rank) add(shape_text(model[output->shape]));
    }
    index += '\n';
  }
  return reply_with(bytes_of(index));
}

}  // namespace tl
