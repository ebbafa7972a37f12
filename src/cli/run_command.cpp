#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "api/inputs.h"
#include "api/open.h"
#include "api/session.h"
#include "cli/commands.h"
#include "cli/shape_argument.h"
#include "cli/terminal.h"
#include "io/npz.h"

namespace tl::cli {
namespace {

// Both names and paths can hold "=", so the split is the first that leaves a file that exists.
InputFile input_file_of(const std::string& argument) {
  const auto exists = [&](std::size_t start) { return access(argument.substr(start).c_str(), F_OK) == 0; };
  std::size_t start = 0;
  while (!exists(start) && argument.find('=', start) != std::string::npos) start = argument.find('=', start) + 1;
  return {argument.substr(0, std::max<std::size_t>(start, 1) - 1), file_source(argument.substr(start))};
}

std::vector<NamedTensor> inputs_of(const Document& document, const Arguments& arguments) {
  std::vector<InputFile> files;
  files.reserve(arguments.inputs.size());
  for (const std::string& argument : arguments.inputs) files.push_back(input_file_of(argument));
  PreparedInputs inputs =
      prepare_inputs(document, files, {arguments.seed, input_sizes_of(arguments), arguments.transpose});
  for (const auto& [name, tensor] : inputs.tensors) {
    if (std::ranges::contains(inputs.seeded, name)) {
      print_message(concat("input ", name, " was not given: it is ", type_text(tensor.type()),
                           " of seeded values (seed ", arguments.seed, ")"));
    }
  }
  return std::move(inputs.tensors);
}

Row row_of(const NamedTensor& output) {
  constexpr std::size_t most_shown = 10;
  const Tensor& tensor = output.tensor;
  std::vector<std::string> elements;
  for (std::size_t i = 0; i < std::min(tensor.size(), most_shown); ++i) elements.push_back(tensor.text_at(i));
  if (tensor.size() > most_shown) elements.emplace_back("…");
  return {output.name, type_text(tensor.type()), join(elements, " ")};
}

}  // namespace

ExitStatus run_command(const Arguments& arguments) {
  const Document document = open_paths(arguments.files);
  std::vector<NamedTensor> inputs = inputs_of(document, arguments);
  // Opened first, so that a long run does not end in a path that cannot be written.
  std::optional<FileSink> sink;
  if (!arguments.output.empty()) sink.emplace(arguments.output);

  std::optional<ProgressLine> progress(std::in_place);
  RunResult result = Session(document).run(
      std::move(inputs), {.capture = arguments.capture,
                          .memory_limit = arguments.memory_limit,
                          .loop_limit = arguments.loop_limit,
                          .progress = [&](std::uint64_t done, std::uint64_t total) { progress->show(done, total); }});
  progress.reset();

  std::vector<NamedTensor> tensors = std::move(result.outputs);
  std::ranges::move(result.captured, std::back_inserter(tensors));
  if (sink) {
    NpzWriter writer(*sink);
    for (const auto& [name, tensor] : tensors) writer.add(name, tensor);
    writer.finish();
    sink->commit();
  }
  std::vector<Row> rows(tensors.size());
  std::ranges::transform(tensors, rows.begin(), row_of);
  print_table("", rows);
  print_message(concat("ran in ", std::round(result.milliseconds * 100) / 100, " ms"));
  return fine;
}

}  // namespace tl::cli
