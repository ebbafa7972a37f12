#include "formats/tflite/tflite_format.h"

#include "formats/flatbuffer/buffer.h"
#include "formats/tflite/decode.h"
#include "formats/tflite/encodings.h"
#include "formats/tflite/lower/lower.h"

namespace tl {
namespace {

class TfliteFormat final : public Format {
 public:
  std::string_view name() const override { return "tflite"; }
  Match sniff(const Probe& probe) const override {
    return flatbuffer::identifier_of(probe.head) == "TFL3" ? Match::certain : Match::none;
  }
  void decode(const Source& file, const FindFile& find_file, Document& document) const override {
    tflite::decode_model(file, find_file, document);
  }
  Tensor read_constant(const Document& document, ValueId value) const override {
    const bool is_dense = document.model[value].constant.encoding == 0;
    return is_dense ? Format::read_constant(document, value) : tflite::read_encoded(document, value);
  }
  void lower(const Document& /*document*/, Lowering& lowering) const override { tflite::lower_model(lowering); }
  std::vector<std::string> runnable_operators() const override { return tflite::runnable_operators(); }
};

}  // namespace

const Format& tflite_format() {
  static constexpr TfliteFormat format;
  return format;
}

}  // namespace tl
