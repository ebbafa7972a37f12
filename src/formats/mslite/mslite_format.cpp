#include "formats/mslite/mslite_format.h"

#include "formats/mslite/check.h"
#include "formats/mslite/container.h"
#include "formats/mslite/decode.h"
#include "formats/mslite/encodings.h"
#include "formats/mslite/lower/control_flow.h"
#include "formats/mslite/lower/primitives.h"

namespace tl {
namespace {

class MsliteFormat final : public Format {
 public:
  std::string_view name() const override { return "mslite"; }
  Match sniff(const Probe& probe) const override { return mslite::sniff_container(probe); }
  void decode(const Source& file, const FindFile& find_file, Document& document) const override {
    mslite::decode_model(file, find_file, document);
  }
  Tensor read_constant(const Document& document, ValueId value) const override {
    const bool is_dense = document.model[value].constant.encoding == 0;
    return is_dense ? Format::read_constant(document, value) : mslite::read_encoded(document, value);
  }
  void check(Document& document) const override { mslite::check_model(document); }
  void lower(const Document& /*document*/, Lowering& lowering) const override { mslite::lower_graphs(lowering); }
  std::vector<std::string> runnable_operators() const override {
    std::vector<std::string> names = mslite::PrimitiveLowering().names();
    names.insert(names.end(), mslite::control_primitives.begin(), mslite::control_primitives.end());
    names.insert(names.end(), {"Merge", "Partial"});
    return names;
  }
};

}  // namespace

const Format& mslite_format() {
  static constexpr MsliteFormat format;
  return format;
}

}  // namespace tl
