#include <algorithm>
#include <optional>

#include "api/compare/compare.h"
#include "api/compare/describe.h"
#include "api/open.h"
#include "cli/commands.h"
#include "cli/diff_report.h"
#include "cli/input_argument.h"
#include "cli/shape_argument.h"
#include "cli/terminal.h"
#include "io/folder.h"

namespace tl::cli {
namespace {

using namespace compare;

Ranking ranking_named(std::string_view name, Ranking usual) {
  constexpr std::pair<std::string_view, Ranking> rankings[] = {{"sqnr", Ranking::sqnr},
                                                               {"cosine", Ranking::cosine},
                                                               {"error", Ranking::largest_error},
                                                               {"own", Ranking::own_sqnr},
                                                               {"order", Ranking::order}};
  const auto* found = std::ranges::find(rankings, name, &std::pair<std::string_view, Ranking>::first);
  return found == std::end(rankings) ? usual : found->second;
}

RunRequest request_of(const Arguments& arguments, ProgressLine& progress) {
  return {.files = input_files_of(arguments),
          .files_of_b = input_files_of({.inputs = arguments.inputs_of_b}),
          .inputs = {arguments.seed, input_sizes_of(arguments), arguments.transpose},
          .options = {.memory_limit = arguments.memory_limit,
                      .loop_limit = arguments.loop_limit,
                      .progress = [&](std::uint64_t done, std::uint64_t total) { progress.show(done, total); }}};
}

void print_notes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) print_message(note);
}

ExitStatus diff_dumps(Document& document, std::span<const Source> dumps, const Arguments& arguments) {
  const ValueDiff diff = [&] {
    ProgressLine progress;
    return compare_with_dumps(document, dumps, request_of(arguments, progress), arguments.tolerances);
  }();
  print_notes(diff.notes);
  if (arguments.json) {
    print_json(describe_dumps(document.model, diff));
  } else {
    print_dumps(document.model, diff, ranking_named(arguments.ranking, Ranking::order));
  }
  return diff.diverges() ? findings : fine;
}

// Between formats, or versions of one, the structure always differs.
bool is_translation(const Model& a, const Model& b) {
  return a[a.header.format] != b[b.header.format] || a[a.header.version] != b[b.header.version];
}

ExitStatus diff_models(Document& a, Document& b, const Arguments& arguments) {
  const ModelPair models(a, b, arguments.tolerances);
  const StructureDiff& structure = models.structure();
  print_notes(structure.notes);
  // Before the run, which may fail.
  if (!arguments.json && !arguments.values_only) print_structure(a.model, b.model, structure);
  std::optional<ValueDiff> values;
  if (arguments.is_seeded || arguments.values_only || !arguments.inputs.empty() || !arguments.inputs_of_b.empty()) {
    ProgressLine progress;
    values = models.values(request_of(arguments, progress));
  }
  if (values) print_notes(values->notes);
  if (arguments.json) {
    print_json(describe_diff(a.model, b.model, structure, values ? &*values : nullptr));
  } else if (values) {
    print_values(a.model, b.model, *values, ranking_named(arguments.ranking, Ranking::sqnr));
  }
  const bool counts_structure = !values || !(arguments.values_only || is_translation(a.model, b.model));
  const bool is_same_structure = structure.is_empty() && structure.notes.empty();
  return (values && values->diverges()) || (counts_structure && !is_same_structure) ? findings : fine;
}

}  // namespace

ExitStatus diff_command(const Arguments& arguments) {
  Document a = open_paths({arguments.files[0]});
  const std::string& other = arguments.files[1];
  if (const auto files = files_in_folder(other)) return diff_dumps(a, *files, arguments);
  if (equal_ignoring_case(extension_of(other), ".npz") || equal_ignoring_case(extension_of(other), ".npy"))
    return diff_dumps(a, std::vector{file_source(other)}, arguments);
  Document b = open_paths({other});
  return diff_models(a, b, arguments);
}

}  // namespace tl::cli
