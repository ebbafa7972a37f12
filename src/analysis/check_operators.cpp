#include <algorithm>
#include <map>
#include <utility>

#include "analysis/checks.h"
#include "core/text.h"

namespace tl {
namespace {

using Kind = Literal::Kind;

constexpr std::size_t quoted_bytes = 60;
constexpr std::size_t listed_choices_bytes = 200;

bool has_kind(const Literal& value, ElementKind element) {
  const bool is_whole = value.kind == Kind::integer || value.kind == Kind::unsigned_integer;
  const bool is_text = value.kind == Kind::string || value.kind == Kind::symbol;
  switch (element) {
    case ElementKind::any: return true;
    case ElementKind::boolean: return value.kind == Kind::boolean;
    case ElementKind::integer: return is_whole;
    case ElementKind::real: return is_whole || value.is_real();
    case ElementKind::string: return is_text;
    // A number that names no member is a wrong value, not a wrong type.
    case ElementKind::symbol: return is_text || is_whole;
    case ElementKind::bytes: return value.kind == Kind::bytes;
    case ElementKind::graph: return value.kind == Kind::graph;
    case ElementKind::map: return value.kind == Kind::map;
  }
  std::unreachable();
}

bool has_type(const Literal& value, AttributeType type) {
  if (type.list_depth == 0) return has_kind(value, type.element);
  return value.kind == Kind::list && std::ranges::all_of(value.items, [&](const Literal& item) {
           return has_type(item, {type.element, type.list_depth - 1});
         });
}

// The first element that is none of the allowed values, or null.
const Literal* first_disallowed(const Literal& value, std::span<const Literal> allowed) {
  for (const Literal& item : value.items) {
    if (const Literal* found = first_disallowed(item, allowed)) return found;
  }
  if (value.kind == Kind::list) return nullptr;
  const std::string text = literal_text(value);
  const auto is_same = [&](const Literal& choice) { return equal_ignoring_case(literal_text(choice), text); };
  return std::ranges::any_of(allowed, is_same) ? nullptr : &value;
}

std::string quoted(const Literal& value) {
  const std::string text = shortened(literal_text(value), quoted_bytes);
  if (value.kind == Kind::string) return concat('"', text, '"');
  return value.kind == Kind::list && !value.items.empty() ? concat('[', text, ']') : text;
}

class NodeCheck {
 public:
  NodeCheck(Model& model, const Catalog& catalog, NodeId node, const OperatorDefinition& definition, int version)
      : model_(model), catalog_(catalog), id_(node), node_(model[node]), definition_(definition), version_(version) {}

  void run() {
    if (!definition_.versions.contains(version_)) {
      report(Severity::warning, concat(definition_.name, " is not an operator of ", version_name(),
                                       " (its versions: ", catalog_.versions_text(definition_.versions), ")"));
      return;
    }
    check_operands(node_.inputs, definition_.inputs, "input");
    check_operands(node_.outputs, definition_.outputs, "output");
    const Attributes attributes = model_[node_.attributes];
    for (const Attribute& attribute : attributes) {
      if (!attribute.is_default) check_attribute(attribute);
    }
    for (const AttributeDefinition& wanted : definition_.attributes) {
      if (!wanted.is_required || !wanted.versions.contains(version_)) continue;
      if (std::ranges::none_of(attributes, [&](const Attribute& given) { return wanted.is_named(given.name); })) {
        report(Severity::error, concat("the required attribute ", wanted.name, " is missing"));
      }
    }
  }

 private:
  void report(Severity severity, std::string_view message) { model_.report(severity, id_, message); }
  const std::string& version_name() const { return catalog_.family().versions[version_]; }

  void check_operands(Range<Port> ports, std::span<const OperandDefinition> operands, std::string_view side) {
    // A definition that names no operands on a side says nothing about it.
    if (operands.empty()) return;
    const auto least = static_cast<std::size_t>(std::ranges::count(operands, false, &OperandDefinition::is_optional));
    const bool is_open = std::ranges::any_of(operands, &OperandDefinition::is_variadic);
    if (ports.count < least || (!is_open && ports.count > operands.size())) {
      const std::string wanted = is_open                    ? concat("at least ", least)
                                 : least == operands.size() ? concat(least)
                                                            : concat(least, " to ", operands.size());
      report(Severity::error,
             concat("it has ", counted(ports.count, side), ", but ", definition_.name, " has ", wanted));
      return;
    }
    // An output that nobody reads may be left unconnected.
    if (side == "output") return;
    for (std::uint32_t position = 0; position < ports.count; ++position) {
      const OperandDefinition* operand = operand_at(operands, position, ports.count);
      if (!model_[ports][position].value && !operand->is_optional) {
        report(Severity::error, concat("the required input ", operand->name, " is not connected"));
      }
    }
  }

  void check_attribute(const Attribute& attribute) {
    const auto& [name, value, is_default] = attribute;
    const AttributeDefinition* wanted = definition_.find_attribute(name, version_);
    if (wanted == nullptr) {
      check_for_other_version(name);
    } else if (!has_type(value, wanted->type)) {
      report(Severity::error,
             concat("the attribute ", name, " is ", quoted(value), ", but its type is ", type_text(wanted->type)));
    } else if (wanted->size && value.kind == Kind::list && std::ssize(value.items) != *wanted->size) {
      report(Severity::error, concat("the attribute ", name, " has ", counted(value.items.size(), "element"),
                                     ", but needs ", *wanted->size));
    } else if (!wanted->allowed_values.empty()) {
      if (const Literal* stray = first_disallowed(value, wanted->allowed_values)) {
        const std::string choices = literal_text(Literal::of_list(wanted->allowed_values));
        report(Severity::error, concat("the attribute ", name, " is ", quoted(*stray), ", which is none of ",
                                       shortened(choices, listed_choices_bytes)));
      }
    }
  }

  // Writers add attributes of their own, so a name that no version defines is no finding.
  void check_for_other_version(std::string_view name) {
    for (const OperatorDefinition& edition :
         std::ranges::equal_range(catalog_.operators(), definition_.name, {}, &OperatorDefinition::name)) {
      for (const AttributeDefinition& other : edition.attributes) {
        if (!other.is_named(name)) continue;
        const VersionSpan span = other.versions.within(edition.versions);
        report(Severity::warning, concat("the attribute ", name, " belongs to another version of ", definition_.name,
                                         " (", catalog_.versions_text(span), "), not to ", version_name()));
        return;
      }
    }
  }

  Model& model_;
  const Catalog& catalog_;
  NodeId id_;
  Node node_;
  const OperatorDefinition& definition_;
  int version_;
};

}  // namespace

void check_operators(Model& model, const Catalog& catalog) {
  struct Uses {
    NodeId first;
    std::uint32_t count = 0;
  };
  std::map<std::string, Uses> undefined;
  for (std::uint32_t index = 0; index < model.nodes().size(); ++index) {
    const NodeId id{index};
    const int version = catalog.version_index(model[model[id].version]);
    if (const OperatorDefinition* definition = catalog.find(model[model[id].type], version)) {
      NodeCheck(model, catalog, id, *definition, version).run();
    } else {
      ++undefined.try_emplace(std::string(model[model[id].type]), id).first->second.count;
    }
  }
  for (const auto& [type, uses] : undefined) {
    model.report(Severity::note, uses.first,
                 concat("the operator ", type, " is not in the catalog, so its attributes are not checked (",
                        counted(uses.count, "node"), ")"));
  }
}

}  // namespace tl
