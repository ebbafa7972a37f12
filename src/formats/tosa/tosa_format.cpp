#include "formats/tosa/tosa_format.h"

#include "core/error.h"

namespace tl {
namespace {

class UnreadFormat final : public Format {
 public:
  std::string_view name() const override { return "tosa"; }
  Match sniff(const Probe& /*probe*/) const override { return Match::none; }
  void decode(const Source& /*file*/, const FindFile& /*find_file*/, Document& /*document*/) const override {
    fail_unsupported("this format has no decoder yet");
  }
};

}  // namespace

const Format& tosa_format() {
  static constexpr UnreadFormat format;
  return format;
}

}  // namespace tl
