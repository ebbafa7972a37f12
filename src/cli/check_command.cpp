#include <algorithm>

#include "analysis/support.h"
#include "api/check.h"
#include "api/inspect.h"
#include "api/json_object.h"
#include "api/open.h"
#include "cli/commands.h"
#include "cli/findings.h"
#include "cli/shape_argument.h"

namespace tl::cli {
namespace {

Literal describe_support(const Model& model, const std::vector<NodeSupport>& support) {
  return list_of(support, [&](const NodeSupport& item) {
    JsonObject object;
    object.add("node", model[model[item.node].id]).add("type", model[model[item.node].type]);
    object.add("verdict", name_of(item.verdict)).add("reason", item.reason);
    object.add("entry", item.entry ? Literal::of_string(item.entry_label) : Literal());
    return object.add("row", item.row.empty() ? Literal() : Literal::of_string(item.row)).take();
  });
}

void print_support(const Model& model, const std::vector<NodeSupport>& support) {
  std::vector<Row> rows;
  for (const NodeSupport& item : support) {
    const Node& node = model[item.node];
    rows.push_back({std::string(name_of(item.verdict)), std::string(model[node.id]), item.entry_label, item.reason});
    if (!item.row.empty()) rows.push_back({"", "", "", item.row});
  }
  print_table("Support", rows);
  const auto count = [&](Verdict verdict) {
    return concat(std::ranges::count(support, verdict, &NodeSupport::verdict), " ", name_of(verdict));
  };
  print_line(concat(count(Verdict::listed), ", ", count(Verdict::not_listed), ", ", count(Verdict::unknown)));
}

}  // namespace

ExitStatus check_command(const Arguments& arguments) {
  Document document = open_paths(arguments.files);
  check(document, input_sizes_of(arguments));
  const Model& model = document.model;
  const bool asks_support = !arguments.support.empty();
  std::vector<NodeSupport> support;
  if (asks_support) support = support_of(model, document.catalog, open_paths({arguments.support}).model);

  const auto count = [&](Severity severity) -> std::uint64_t {
    return std::ranges::count(model.diagnostics(), severity, &Diagnostic::severity);
  };
  if (arguments.json) {
    JsonObject object;
    object.add("format", model[model.header.format]).add("version", model[model.header.version]);
    object.add("diagnostics", describe_diagnostics(model));
    if (asks_support) object.add("support", describe_support(model, support));
    print_json(object.take());
  } else {
    print_table("", diagnostic_rows(model));
    print_line(concat(counted(count(Severity::error), "error"), ", ", counted(count(Severity::warning), "warning")));
    if (asks_support) print_support(model, support);
  }
  return count(Severity::error) > 0 || std::ranges::contains(support, Verdict::not_listed, &NodeSupport::verdict)
             ? findings
             : fine;
}

}  // namespace tl::cli
