// What the Tensor and Cost panels ask for.
#include "analysis/cost.h"
#include "analysis/statistics.h"
#include "api/export.h"
#include "bindings/decoder/decoder.h"
#include "core/flat_bytes.h"
#include "core/quantization.h"
#include "formats/format.h"
#include "io/npy.h"

namespace tl {
namespace {

ModelCost cost_in(const Decoder& decoder) {
  if (!decoder.program) fail_unsupported("the cost is not known, since shape inference did not finish");
  return cost_of(decoder.model(), *decoder.program);
}

}  // namespace

Message constant_request(Decoder& decoder, const Message& request) {
  const Document& document = decoder.document();
  const ValueId value{request.index("value")};
  Tensor tensor = document.format->read_constant(document, value);
  if (request.flag("dequantized")) tensor = dequantized(document.model, document.model[value].quantization, tensor);
  Message reply("reply");
  reply.add_tensor("", tensor);
  flat::write(reply.buffers.emplace_back(), statistics_of(tensor));
  return reply;
}

Message npy_request(Decoder& /*decoder*/, const Message& request) {
  return reply_with(write_npy(Message(request).take_tensors().front().tensor));
}

Message weights_request(Decoder& decoder, const Message& /*request*/) {
  MemorySink sink;
  const ExportReport report = export_weights(decoder.document(), sink);
  Message reply = reply_with(sink.take());
  if (!report.skipped.empty()) {
    reply.set("message", concat(counted(report.skipped.size(), "constant"), " could not be saved. The first is ",
                                report.skipped[0].what()));
  }
  return reply;
}

Message cost_request(Decoder& decoder, const Message& /*request*/) {
  const ModelCost cost = cost_in(decoder);
  Bytes bytes;
  flat::write(bytes, cost.total);
  flat::write(bytes, cost.nodes);
  return reply_with(std::move(bytes));
}

Message cost_csv_request(Decoder& decoder, const Message& /*request*/) {
  // The byte-order mark tells spreadsheets that names are UTF-8.
  return reply_with(bytes_of("\xEF\xBB\xBF" + cost_csv(decoder.model(), cost_in(decoder))));
}

}  // namespace tl
