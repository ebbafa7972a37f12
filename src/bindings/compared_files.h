// What the requests of a comparison share. Their files are A's, then B's or the dumps, and then any inputs.
#pragma once

#include <vector>

#include "analysis/compare/results.h"
#include "bindings/worker.h"

namespace tl {

struct ComparedFiles {
  explicit ComparedFiles(const Message& request) : a(files_of(request)) {
    const auto end_of_a = a.begin() + request.index("filesA");
    b.assign(end_of_a, end_of_a + request.index("filesB"));
    a.erase(end_of_a, a.end());
    if (request.has("atol")) tolerances.absolute = request.number("atol");
    if (request.has("rtol")) tolerances.relative = request.number("rtol");
    if (request.has("minSqnr")) tolerances.least_sqnr = request.number("minSqnr");
  }

  std::vector<Source> a;
  std::vector<Source> b;
  compare::Tolerances tolerances;
};

}  // namespace tl
