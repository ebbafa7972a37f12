#include <algorithm>
#include <cmath>
#include <optional>

#include "api/open.h"
#include "api/session.h"
#include "cli/commands.h"
#include "cli/input_argument.h"
#include "cli/output_argument.h"
#include "cli/terminal.h"
#include "io/npz.h"

namespace tl::cli {
namespace {

Row row_of(const NamedTensor& output) {
  constexpr std::size_t most_shown = 10;
  const Tensor& tensor = output.tensor;
  std::vector<std::string> elements;
  for (std::size_t i = 0; i < std::min(tensor.size(), most_shown); ++i) elements.push_back(tensor.text_at(i));
  if (tensor.size() > most_shown) elements.emplace_back("…");
  return {output.name, type_text(tensor.type()), join(elements, " ")};
}

}  // namespace

ExitStatus run_command(const Arguments& typed) {
  const Arguments arguments = with_test_unfolded(typed);
  const Document document = open_paths(arguments.files);
  std::vector<NamedTensor> inputs = inputs_of(document, arguments);
  // Opened first, so that a long run does not end in a path that cannot be written.
  std::optional<FileSink> sink;
  if (!arguments.output.empty()) sink.emplace(output_path_of(arguments, document.model));

  std::optional<ProgressLine> progress(std::in_place);
  RunResult result = Session(document).run(
      std::move(inputs), {.capture = arguments.capture,
                          .reference = arguments.reference,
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
