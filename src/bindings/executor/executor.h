// The executor's worker decodes the model for itself, and is ended to cancel a run.
// A request is one function here and one line of the table in engine_module.cpp. It may throw.
#pragma once

#include <optional>
#include <vector>

#include "api/inspected_run.h"
#include "bindings/worker.h"

namespace tl {

struct Executor {
  Document document;
  std::optional<Session> session;
  std::optional<InspectedRun> last_run;  // Of the Run panel.
  std::int64_t resets = 0;               // How often the library's user had asked for one, at the last run.

  // Opens the model the first time. A worker serves one model, so later calls do not look at the files.
  Session& session_for(const std::vector<Source>& files);
};

// The request's files are the model's, and then one for each of its `inputs`.
Message run_request(Executor& executor, const Message& request);
// The outputs of the last run as a .npz file.
Message outputs_npz_request(Executor& executor, const Message& request);
// The last run's time for each node, and then the ValueSummary of each of its values.
Message survey_request(Executor& executor, const Message& request);
// As the decoder's `constant`, for a value of the last run.
Message value_request(Executor& executor, const Message& request);
// The ValueDiff of two models, and that of a model and dumps: see bindings/compared_files.h.
Message compare_values_request(Executor& executor, const Message& request);
Message compare_dumps_request(Executor& executor, const Message& request);
// For web/library: the outputs for the request's tensors.
Message run_arrays_request(Executor& executor, const Message& request);

}  // namespace tl
