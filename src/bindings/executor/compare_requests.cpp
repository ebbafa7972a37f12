// The comparisons that run a model. Each opens its models for itself, and keeps nothing.
#include <utility>

#include "api/compare/compare.h"
#include "api/open.h"
#include "bindings/compared_files.h"
#include "bindings/executor/executor.h"
#include "bindings/requested_inputs.h"

namespace tl {
namespace {

compare::RunRequest run_request_of(const Message& request) {
  RequestedInputs inputs = inputs_in(request);
  return {.files = std::move(inputs.files),
          .inputs = std::move(inputs.options),
          .options = {.progress = progress_of(request)}};
}

}  // namespace

Message compare_values_request(Executor& /*executor*/, const Message& request) {
  const ComparedFiles files(request);
  Document a = open_files(files.a).document;
  Document b = open_files(files.b).document;
  return reply_with(compare::ModelPair(a, b, files.tolerances).values(run_request_of(request)).serialize());
}

Message compare_dumps_request(Executor& /*executor*/, const Message& request) {
  const ComparedFiles files(request);
  Document document = open_files(files.a).document;
  return reply_with(
      compare::compare_with_dumps(document, files.b, run_request_of(request), files.tolerances).serialize());
}

}  // namespace tl
