#include "formats/openvino/openvino_format.h"

#include "formats/openvino/constants.h"
#include "formats/openvino/decode.h"
#include "formats/openvino/lower/lower.h"

namespace tl {
namespace {

class OpenVinoFormat final : public Format {
 public:
  std::string_view name() const override { return "openvino"; }

  Match sniff(const Probe& probe) const override {
    return openvino::starts_net(probe.head) ? Match::certain : Match::none;
  }

  void decode(const Source& file, const FindFile& find_file, Document& document) const override {
    openvino::decode_net(file, find_file, document);
  }

  Tensor read_constant(const Document& document, ValueId value) const override {
    const auto encoding = static_cast<openvino::Encoding>(document.model[value].constant.encoding);
    return encoding == openvino::Encoding::dense ? Format::read_constant(document, value)
                                                 : openvino::read_encoded(document, value);
  }

  void lower(const Document& document, Lowering& lowering) const override { openvino::lower_net(document, lowering); }

  std::vector<std::string> runnable_operators() const override { return openvino::runnable_layers(); }
};

}  // namespace

const Format& openvino_format() {
  static constexpr OpenVinoFormat format;
  return format;
}

}  // namespace tl
