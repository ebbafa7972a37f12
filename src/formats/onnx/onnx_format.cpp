#include "formats/onnx/onnx_format.h"

#include "formats/onnx/decode.h"
#include "formats/onnx/lower/lower.h"
#include "formats/onnx/tensors.h"

namespace tl {
namespace {

class OnnxFormat final : public Format {
 public:
  std::string_view name() const override { return "onnx"; }

  Match sniff(const Probe& probe) const override {
    return onnx::starts_like_model(probe.file) ? Match::plausible : Match::none;
  }

  void decode(const Source& file, const FindFile& find_file, Document& document) const override {
    onnx::decode(file, find_file, document);
  }

  Tensor read_constant(const Document& document, ValueId value) const override {
    const TensorType type = document.model.type_of(value);
    return onnx::read_tensor(document, type.dtype, type.shape.value_or(Shape{}), document.model[value].constant);
  }

  void lower(const Document& document, Lowering& lowering) const override { onnx::lower(document, lowering); }
  std::vector<std::string> runnable_operators() const override { return onnx::runnable_operators(); }
};

}  // namespace

const Format& onnx_format() {
  static constexpr OnnxFormat format;
  return format;
}

}  // namespace tl
