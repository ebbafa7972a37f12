#include "formats/xmodel/xmodel_format.h"

#include "core/error.h"
#include "formats/xmodel/decode.h"
#include "formats/xmodel/lower/lower.h"
#include "formats/xmodel/messages.h"
#include "formats/xmodel/tensors.h"

namespace tl {
namespace {

class XmodelFormat final : public Format {
 public:
  std::string_view name() const override { return "xmodel"; }

  Match sniff(const Probe& probe) const override {
    return xmodel::starts_like_graph(probe.head) ? Match::plausible : Match::none;
  }

  void decode(const Source& file, const FindFile& /*find_file*/, Document& document) const override {
    xmodel::decode(file, document);
  }

  Tensor read_constant(const Document& document, ValueId value) const override {
    if (document.model[value].constant.encoding == xmodel::compiled_away) {
      fail_unsupported(
          "the compiler has moved these weights into the DPU's own layout; the quantiser's output "
          "(*_int.xmodel) has them");
    }
    try {
      return Format::read_constant(document, value);
    } catch (Error& error) {
      // Each value has the index of the operator that makes it.
      error.name_node(document.model[document.model[NodeId{value.index}].id]);
      throw;
    }
  }

  void lower(const Document& document, Lowering& lowering) const override { xmodel::lower(document, lowering); }
  std::vector<std::string> runnable_operators() const override { return xmodel::runnable_operators(); }
};

}  // namespace

const Format& xmodel_format() {
  static constexpr XmodelFormat format;
  return format;
}

}  // namespace tl
