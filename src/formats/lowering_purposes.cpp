// The two ways in: for shapes, where problems are collected, and for a run, where they are thrown.
#include <algorithm>
#include <map>
#include <utility>

#include "formats/format.h"
#include "formats/lowering.h"

namespace tl {
namespace {

LoweredModel lower(const Document& document, LoweringPurpose purpose, std::span<const InputType> input_types) {
  Lowering lowering(document, purpose, input_types);
  std::optional<LoweringProblem> fatal;
  try {
    document.format->lower(document, lowering);
  } catch (const Error& error) {
    fatal = {.kind = error.kind(), .cause = error.cause()};
  }
  LoweredModel lowered = lowering.finish();
  if (fatal) lowered.problems.push_back(std::move(*fatal));
  return lowered;
}

[[noreturn]] void fail_in(const Model& model, ErrorKind kind, NodeId node, std::string cause) {
  Error error(kind, std::move(cause));
  if (node) error.name_node(model[model[node].id]);
  if (!model.files().empty()) error.name_file(model[model.files().front().name]);
  throw error;
}

// Each cause once, with the first node that has it.
std::string list_of_causes(const Model& model, std::span<const LoweringProblem> problems) {
  std::map<std::string_view, std::size_t> counts;
  for (const LoweringProblem& problem : problems) ++counts[problem.cause];
  std::vector<std::string> entries;
  for (const LoweringProblem& problem : problems) {
    const std::size_t count = std::exchange(counts[problem.cause], 0);
    if (count == 0) continue;
    entries.push_back(problem.cause);
    if (!problem.node) continue;
    const std::string others = count > 1 ? concat(" and ", count - 1, " more") : "";
    entries.back() += concat(" (node ", model[model[problem.node].id], others, ")");
  }
  return join(entries, "; ");
}

}  // namespace

LoweredModel lower_for_shapes(const Document& document, std::span<const InputType> input_types) {
  return lower(document, LoweringPurpose::shapes, input_types);
}

Program lower_for_run(const Document& document, std::span<const InputType> input_types) {
  auto [program, problems] = lower(document, LoweringPurpose::run, input_types);
  std::erase_if(problems, [](const LoweringProblem& problem) { return problem.severity != Severity::error; });
  if (problems.empty()) return std::move(program);
  const auto worst = std::ranges::find_if(
      problems, [](const LoweringProblem& problem) { return problem.kind != ErrorKind::unsupported; });
  if (worst == problems.end() && problems.size() > 1) {
    fail_in(document.model, ErrorKind::unsupported, {}, list_of_causes(document.model, problems));
  }
  const LoweringProblem& first = worst == problems.end() ? problems.front() : *worst;
  fail_in(document.model, first.kind, first.node, first.cause);
}

}  // namespace tl
