// Reads schemas/catalog. The files are our own, so a key that is not known is a mistake and stops the load.
#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <utility>

#include "catalog/catalog.h"
#include "catalog/family_files.h"
#include "catalog/wire_schema.h"
#include "core/error.h"
#include "core/literal_json.h"

namespace tl {
namespace {

using Kind = Literal::Kind;

constexpr std::string_view family_file = "/family.json";
// In the order of ElementKind.
constexpr auto element_names =
    std::to_array<std::string_view>({"any", "bool", "int", "float", "string", "enum", "bytes", "graph", "map"});

AttributeType parse_type(std::string_view text) {
  AttributeType type;
  for (; text.ends_with("[]"); text.remove_suffix(2)) ++type.list_depth;
  const auto found = std::ranges::find(element_names, text);
  if (found == element_names.end()) fail_invalid("unknown attribute type ", text);
  type.element = static_cast<ElementKind>(found - element_names.begin());
  return type;
}

std::vector<std::string> texts_of(const Literal& list) {
  std::vector<std::string> texts;
  texts.reserve(list.items.size());
  for (const Literal& item : list.items) texts.push_back(item.text);
  return texts;
}

// "x", "bias?", "inputs...", "states...?"
std::vector<OperandDefinition> operands_of(const Literal& list) {
  std::vector<OperandDefinition> operands;
  operands.reserve(list.items.size());
  for (const Literal& item : list.items) {
    const std::string& text = item.text;
    operands.push_back({text.substr(0, text.find_first_of(".?")), text.ends_with('?'), text.contains("...")});
  }
  return operands;
}

// JSON does not tell 1.0 from 1, nor an enum member from a string.
void give_type(Literal& value, ElementKind element) {
  if (element == ElementKind::real && value.kind == Kind::integer)
    value = Literal::of_float64(static_cast<double>(value.integer));
  if (element == ElementKind::symbol && value.kind == Kind::string) value.kind = Kind::symbol;
  for (Literal& item : value.items) give_type(item, element);
}

class OperatorReader {
 public:
  OperatorReader(const Catalog::Family& family, const Literal& family_json, const Literal& file_json)
      : family_(family),
        file_(file_json.fields),
        shared_{find_attribute(family_json.fields, "attributes"), find_attribute(file_, "attributes")} {}

  OperatorDefinition read(const Literal& json) const {
    OperatorDefinition op;
    for (const Attribute& field : file_) read_version(op.versions, field);
    for (const Attribute& field : json.fields) read_field(op, field);
    const Literal* schema = find_attribute(file_, "schema");
    const Literal* table = find_attribute(json.fields, "table");
    if (schema != nullptr)
      op.attributes = wire_attributes(wire_schema(schema->text), table != nullptr ? table->text : op.name);
    for (AttributeDefinition& attribute : op.attributes) apply_shared(attribute);
    if (const Literal* attributes = find_attribute(json.fields, "attributes")) read_attributes(op, attributes->fields);
    return op;
  }

 private:
  bool read_version(VersionSpan& span, const Attribute& field) const {
    if (field.name != "since" && field.name != "until") return false;
    const auto found = std::ranges::find(family_.versions, field.value.text);
    if (found == family_.versions.end()) fail_invalid("unknown version ", field.value.text);
    (field.name == "since" ? span.since : span.until) = static_cast<int>(found - family_.versions.begin());
    return true;
  }

  void read_field(OperatorDefinition& op, const Attribute& field) const {
    const auto& [key, value, is_default] = field;
    if (key == "name") {
      op.name = value.text;
    } else if (key == "aliases") {
      op.aliases = texts_of(value);
    } else if (key == "category") {
      op.category = category_named(value.text).value_or(Category::unknown);
    } else if (key == "summary") {
      op.summary = value.text;
    } else if (key == "inputs" || key == "outputs") {
      (key == "inputs" ? op.inputs : op.outputs) = operands_of(value);
    } else if (key == "facts") {
      op.facts = value.fields;
    } else if (key != "table" && key != "attributes" && !read_version(op.versions, field)) {
      fail_invalid("unknown key ", key, " in ", op.name);
    }
  }

  void read_attributes(OperatorDefinition& op, const Attributes& entries) const {
    for (const Attribute& entry : entries) {
      const auto from_wire = std::ranges::find(op.attributes, entry.name, &AttributeDefinition::name);
      AttributeDefinition base{.name = entry.name};
      if (from_wire == op.attributes.end()) {
        apply_shared(base);
      } else {
        base = std::move(*from_wire);
      }
      auto place = from_wire == op.attributes.end() ? from_wire : op.attributes.erase(from_wire);
      // A list holds one form for each span of versions; an empty one drops a field of the wire table.
      for (const Literal& form :
           entry.value.kind == Kind::list ? std::span(entry.value.items) : std::span(&entry.value, 1)) {
        place = op.attributes.insert(place, base);
        apply(*place++, form);
      }
    }
  }

  void apply_shared(AttributeDefinition& attribute) const {
    for (const Literal* shared : shared_) {
      const Literal* form = shared != nullptr ? find_attribute(shared->fields, attribute.name) : nullptr;
      if (form != nullptr) apply(attribute, *form);
    }
  }

  void apply(AttributeDefinition& attribute, const Literal& form) const {
    if (form.kind == Kind::string) attribute.meaning = form.text;
    for (const Attribute& field : form.fields) apply_field(attribute, field);
    if (attribute.default_value) give_type(*attribute.default_value, attribute.type.element);
    for (Literal& allowed : attribute.allowed_values) give_type(allowed, attribute.type.element);
  }

  void apply_field(AttributeDefinition& attribute, const Attribute& field) const {
    const auto& [key, value, is_default] = field;
    const bool is_null = value.kind == Kind::none;
    if (key == "type") {
      attribute.type = parse_type(value.text);
    } else if (key == "size") {
      attribute.size = is_null ? std::nullopt : std::optional(value.integer);
    } else if (key == "required") {
      attribute.is_required = value.integer != 0;
      if (attribute.is_required) attribute.default_value.reset();
    } else if (key == "default") {
      attribute.default_value = is_null ? std::nullopt : std::optional(value);
      attribute.is_required = false;
    } else if (key == "values") {
      attribute.allowed_values = value.items;
    } else if (key == "aliases") {
      attribute.aliases = texts_of(value);
    } else if (key == "meaning") {
      attribute.meaning = value.text;
    } else if (!read_version(attribute.versions, field)) {
      fail_invalid("unknown key ", key, " in attribute ", attribute.name);
    }
  }

  const Catalog::Family& family_;
  const Attributes& file_;
  std::array<const Literal*, 2> shared_;
};

Catalog::Family family_of(std::string_view name, const Literal& json) {
  Catalog::Family family{.name = std::string(name)};
  for (const auto& [key, value, is_default] : json.fields) {
    if (key == "title") family.title = value.text;
    if (key == "versions") family.versions = texts_of(value);
    if (key == "ignores_case") family.ignores_case = value.integer != 0;
    if (key == "facts") family.facts = value.fields;
  }
  return family;
}

Catalog parse_catalog(std::string_view name) {
  if (!std::ranges::contains(catalog_families(), name))
    fail_usage("there is no catalog named ", name, "; there are ", join(catalog_families(), ", "));
  const auto files = files_of_family(name);
  const auto head = std::ranges::find(files, concat(name, family_file), &EmbeddedFile::name);
  const Literal family_json = parse_json(head->text());
  Catalog::Family family = family_of(name, family_json);

  std::vector<OperatorDefinition> operators;
  for (const EmbeddedFile& file : files) {
    if (file.name == head->name || !file.name.starts_with(concat(name, "/"))) continue;
    const Literal json = parse_json(file.text());
    const Literal* listed = find_attribute(json.fields, "operators");
    if (listed == nullptr) fail_invalid(file.name, " lists no operators");
    if (const Literal* facts = find_attribute(json.fields, "facts")) family.facts.append_range(facts->fields);
    const OperatorReader reader(family, family_json, json);
    for (const Literal& entry : listed->items) operators.push_back(reader.read(entry));
  }
  return {std::move(family), std::move(operators)};
}

}  // namespace

std::string type_text(AttributeType type) {
  std::string text(element_names[std::to_underlying(type.element)]);
  for (int depth = 0; depth < type.list_depth; ++depth) text += "[]";
  return text;
}

// Parsing takes longer than opening a small model does, and gives the same each time.
Catalog load_catalog(std::string_view name) {
  static std::mutex turn;
  static std::map<std::string, Catalog, std::less<>> parsed;
  const std::scoped_lock lock(turn);
  const auto found = parsed.find(name);
  return found != parsed.end() ? found->second : parsed.emplace(name, parse_catalog(name)).first->second;
}

}  // namespace tl
