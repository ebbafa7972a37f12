#include "api/compare/compare.h"
#include "bindings/compared_files.h"
#include "bindings/decoder/decoder.h"

namespace tl {

// A is opened afresh, since the open one has the input sizes that the user chose and B has not.
Message compare_structure_request(Decoder& /*decoder*/, const Message& request) {
  const ComparedFiles files(request);
  Document a = open_files(files.a).document;
  Document b = open_files(files.b).document;
  return reply_with(compare::ModelPair(a, b, files.tolerances).structure().serialize());
}

}  // namespace tl
