#include <algorithm>

#include "api/json_object.h"
#include "api/operators.h"
#include "cli/commands.h"
#include "cli/terminal.h"

namespace tl::cli {
namespace {

using Selection = std::vector<const OperatorDefinition*>;

Selection select(const Catalog& catalog, const Arguments& arguments) {
  const auto is_named = [&](std::string_view name) { return equal_ignoring_case(name, arguments.operator_name); };
  Selection selection;
  for (const OperatorDefinition& op : catalog.operators()) {
    const bool is_wanted =
        arguments.operator_name.empty() || is_named(op.name) || std::ranges::any_of(op.aliases, is_named);
    if (is_wanted && op.mentions(arguments.search)) selection.push_back(&op);
  }
  if (selection.empty() && !arguments.operator_name.empty()) {
    fail_usage(catalog.family().title, " has no operator named ", arguments.operator_name, "; try --search");
  }
  return selection;
}

std::string operands_text(const std::vector<OperandDefinition>& operands) {
  std::vector<std::string> names;
  names.reserve(operands.size());
  for (const auto& [name, is_optional, is_variadic] : operands)
    names.push_back(concat(name, is_variadic ? "…" : "", is_optional ? " (optional)" : ""));
  return names.empty() ? "none" : join(names, ", ");
}

void print_operator(const Catalog& catalog, const OperatorDefinition& op, bool runs) {
  const std::string versions = catalog.versions_text(op.versions);
  print_table(concat(op.name, versions.empty() ? "" : concat(" (", versions, ")"), ": ", op.summary),
              {{"category", std::string(name_of(op.category))},
               {"inputs", operands_text(op.inputs)},
               {"outputs", operands_text(op.outputs)},
               {"runs", runs ? "yes" : "no"}});
  std::vector<Row> rows;
  for (const AttributeDefinition& attribute : op.attributes) {
    std::string presence = attribute.is_required ? "required" : "optional";
    if (attribute.default_value) presence = concat("default ", literal_text(*attribute.default_value));
    rows.push_back({attribute.name,
                    concat(type_text(attribute.type), attribute.size ? concat(" of ", *attribute.size) : ""), presence,
                    catalog.versions_text(attribute.versions), attribute.meaning});
    if (!attribute.allowed_values.empty()) {
      rows.push_back({"", "", "", "", concat("One of: ", literal_text(Literal::of_list(attribute.allowed_values)))});
    }
  }
  print_table("Attributes", rows);
}

void print_operators(const Catalog& catalog, const Arguments& arguments) {
  const std::vector<std::string> runnable = runnable_operators(catalog);
  std::vector<Row> rows;
  for (const OperatorDefinition* op : select(catalog, arguments)) {
    if (arguments.operator_name.empty()) {
      rows.push_back({op->name, catalog.versions_text(op->versions), std::string(name_of(op->category)), op->summary});
    } else {
      print_operator(catalog, *op, std::ranges::contains(runnable, op->name));
    }
  }
  print_table(catalog.family().title, rows);
}

Literal describe_operators(const Catalog& catalog, const Arguments& arguments) {
  const std::vector<std::string> runnable = runnable_operators(catalog);
  Literal family = describe_family(catalog);
  family.fields.push_back({"operators", list_of(select(catalog, arguments), [&](const OperatorDefinition* op) {
                             return describe_operator(catalog, *op, std::ranges::contains(runnable, op->name));
                           })});
  return family;
}

}  // namespace

ExitStatus ops_command(const Arguments& arguments) {
  std::vector<Catalog> catalogs;
  for (const std::string& family :
       arguments.family.empty() ? catalog_families() : std::vector{lower_case(arguments.family)}) {
    catalogs.push_back(load_catalog(family));
  }
  if (arguments.json) {
    const Literal families =
        list_of(catalogs, [&](const Catalog& catalog) { return describe_operators(catalog, arguments); });
    print_json(arguments.family.empty() ? JsonObject().add("families", families).take() : families.items[0]);
  } else if (arguments.family.empty() && arguments.search.empty()) {
    std::vector<Row> rows;
    rows.reserve(catalogs.size());
    for (const Catalog& catalog : catalogs) {
      rows.push_back(
          {catalog.family().name, catalog.family().title, counted(catalog.operators().size(), "definition")});
    }
    print_table("", rows);
  } else {
    for (const Catalog& catalog : catalogs) print_operators(catalog, arguments);
  }
  return fine;
}

}  // namespace tl::cli
