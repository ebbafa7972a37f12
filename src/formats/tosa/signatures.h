// Which element types each operator takes, from the catalog's facts.
//
//   "signature": "a b c a! b! -> c in d"   The inputs, the outputs, and after `in` the acc_type. Operands beyond the
//                                          list are as its last. A letter is a column of `types`; `*` is any type; `!`
//                                          marks an input that must be constant without EXT-DYNAMIC.
//   "types": ["INT8 INT8|INT4 INT32 INT32", "INT16 INT8 INT48 INT48 = EXT-INT16"]
//                                          After `=`: an extension that the types alone do not imply, or `either` for
//                                          a row of both profiles. `types_before_1.0` and `types_from_1.1` add rows.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "formats/document.h"

namespace tl::tosa {

struct TypeVerdict {
  std::string problem;                    // Empty if the types are allowed.
  std::string remark;                     // What follows `=` in their row.
  std::vector<std::size_t> fixed_inputs;  // Those marked `!`.
};

// Large models have few kinds of node, so each kind is judged once.
class Signatures {
 public:
  explicit Signatures(const Document& document) : document_(document) {}

  const TypeVerdict& judge(const Node& node);

 private:
  const Document& document_;
  std::unordered_map<std::string, TypeVerdict> verdicts_;
};

}  // namespace tl::tosa
