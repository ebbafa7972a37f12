#include "bindings/requested_inputs.h"

#include <emscripten.h>

#include "bindings/worker.h"
#include "viewer/message/image_fields.h"

namespace tl {

RequestedInputs inputs_in(const Message& request) {
  RequestedInputs inputs{
      .options = {.seed = request.index("seed"), .sizes = sizes_of(request), .transpose = request.flag("transpose")},
      .other_files = files_of(request)};
  const std::vector<Fields> given = request.records("inputs");
  const std::size_t first = inputs.other_files.size() - given.size();
  for (const Fields& input : given) {
    InputFile file{std::string(input.text("input")), inputs.other_files[first + inputs.files.size()]};
    if (input.has("width")) file.picture = {input.integer("width"), input.integer("height"), settings_in(input)};
    inputs.files.push_back(std::move(file));
  }
  inputs.other_files.resize(first);
  for (const Fields& typed : request.records("typed")) {
    inputs.files.push_back({.input = std::string(typed.text("input")), .typed = std::string(typed.text("numbers"))});
  }
  return inputs;
}

std::function<void(std::uint64_t done, std::uint64_t total)> progress_of(const Message& request) {
  constexpr double milliseconds_between_reports = 150;
  return [&request, last_report = emscripten_get_now()](std::uint64_t done, std::uint64_t total) mutable {
    if (total == 0 || emscripten_get_now() - last_report < milliseconds_between_reports) return;
    last_report = emscripten_get_now();
    report_progress(request, "Running", static_cast<double>(done) / static_cast<double>(total));
  };
}

}  // namespace tl
