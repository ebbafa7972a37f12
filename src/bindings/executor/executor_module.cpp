// The module of the executor's worker. It decodes the model for itself, and is ended to cancel a run.
#include <emscripten.h>

#include <optional>
#include <utility>

#include "api/inputs.h"
#include "api/open.h"
#include "api/session.h"
#include "bindings/door.h"
#include "bindings/worker.h"
#include "io/npz.h"

namespace tl {
namespace {

constexpr double milliseconds_between_reports = 150;

class Executor {
 public:
  // The request's files are the model's, and then one for each of its `inputs`.
  Message run(const Message& request) {
    std::vector<Source> files = files_of(request);
    const std::vector<Fields> given = request.records("inputs");
    const std::size_t model_files = files.size() - given.size();
    std::vector<InputFile> inputs;
    for (const Fields& input : given)
      inputs.push_back({std::string(input.text("input")), files[model_files + inputs.size()]});
    if (!session_) {
      files.resize(model_files);
      document_ = open_files(files).document;
      session_.emplace(document_);
    }
    try {
      const InputOptions options{
          .seed = request.index("seed"), .sizes = sizes_of(request), .transpose = request.flag("transpose")};
      return run_on(request, prepare_inputs(document_, inputs, options));
    } catch (const TransposeWouldFit& error) {
      return failure_of(error).set("transposeWouldFit", true);
    }
  }

  Message save_outputs() const {
    MemorySink sink;
    NpzWriter writer(sink);
    for (const NamedTensor& output : outputs_) writer.add(output.name, output.tensor);
    writer.finish();
    return reply_with(sink.take());
  }

 private:
  Message run_on(const Message& request, PreparedInputs inputs) {
    double last_report = emscripten_get_now();
    RunOptions options;
    options.progress = [&](std::uint64_t done, std::uint64_t total) {
      if (total == 0 || emscripten_get_now() - last_report < milliseconds_between_reports) return;
      last_report = emscripten_get_now();
      report_progress(request, "Running", static_cast<double>(done) / static_cast<double>(total));
    };
    outputs_.clear();
    RunResult result = session_->run(std::move(inputs.tensors), options);
    outputs_ = std::move(result.outputs);
    Message reply = Message("reply").set("milliseconds", result.milliseconds).set("seeded", inputs.seeded.size());
    for (const NamedTensor& output : outputs_) reply.add_tensor(output.name, output.tensor);
    return reply;
  }

  Document document_;
  std::optional<Session> session_;
  std::vector<NamedTensor> outputs_;
};

}  // namespace

void receive(Message& message) {
  static Executor executor;
  serve(message, [&] { return message.type() == "run" ? executor.run(message) : executor.save_outputs(); });
}

}  // namespace tl
