// What the JavaScript library asks of the decoder.
#include <algorithm>
#include <utility>

#include "api/check.h"
#include "api/exchange.h"
#include "api/inspect.h"
#include "bindings/decoder/decoder.h"
#include "core/literal_json.h"

namespace tl {

Message describe_request(Decoder& decoder, const Message& request) {
  const std::vector<Source> files = files_of(request);
  Message reply("reply");
  decoder.opened = open_files(files, [&](std::string_view name) {
    reply.add("missing", Literal::of_string(name));
    return Source();
  });
  for (const Source& file : decoder.opened.others)
    reply.add("unused", Literal::of_integer(std::ranges::find(files, file) - files.begin()));
  if (!decoder.opened.tables.empty()) refuse_unused_file(*decoder.opened.tables[0].sources[0]);
  if (request.flag("asksForMissing") && reply.has("missing")) return reply;
  if (!decoder.opened.others.empty()) refuse_unused_file(*decoder.opened.others[0]);

  // The worker may go on to run the model, and then needs the memory.
  Document document = std::exchange(decoder.opened, {}).document;
  const Program program = check(document);
  return reply_with(bytes_of(json_text(describe_model(document.model, cost_of(document.model, program)))));
}

Message named_constant_request(Decoder& decoder, const Message& request) {
  if (!decoder.document().format) decoder.opened = open_files(files_of(request));
  Message reply("reply");
  reply.add_tensor("constant", constant_named(decoder.document(), request.text("name")));
  return reply;
}

}  // namespace tl
