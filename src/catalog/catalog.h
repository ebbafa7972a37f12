// Typed operator definitions, in one form for all formats. docs/catalogs.md describes the data in schemas/catalog.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/attribute.h"
#include "core/category.h"

namespace tl {

// Positions in Catalog::Family::versions, both included.
struct VersionSpan {
  int since = 0;
  int until = std::numeric_limits<int>::max();

  bool contains(int version) const { return since <= version && version <= until; }
  VersionSpan within(VersionSpan other) const { return {std::max(since, other.since), std::min(until, other.until)}; }
};

struct OperandDefinition {
  std::string name;
  bool is_optional = false;
  bool is_variadic = false;  // It stands for any number of operands: at least one, unless it is optional too.
};

enum class ElementKind : std::uint8_t { any, boolean, integer, real, string, symbol, bytes, graph, map };

struct AttributeType {
  ElementKind element = ElementKind::any;
  int list_depth = 0;  // 1 for a list, 2 for a list of lists.
};

// "int", "float[]", "enum"
std::string type_text(AttributeType type);

struct AttributeDefinition {
  std::string name;
  std::vector<std::string> aliases;
  AttributeType type;
  std::optional<std::int64_t> size;  // Of a list, where it is fixed.
  bool is_required = false;
  std::optional<Literal> default_value;
  std::vector<Literal> allowed_values;  // Of each element. None: any.
  std::string meaning;
  VersionSpan versions;

  bool is_named(std::string_view spelling) const;
};

struct OperatorDefinition {
  std::string name;
  std::vector<std::string> aliases;
  Category category = Category::unknown;
  std::string summary;
  VersionSpan versions;
  std::vector<OperandDefinition> inputs;
  std::vector<OperandDefinition> outputs;
  std::vector<AttributeDefinition> attributes;  // Of all its versions.
  Attributes facts;                             // Whatever else its format's code or an analysis looks up.

  // By name or alias. Null if that version has no such attribute.
  const AttributeDefinition* find_attribute(std::string_view attribute, int version) const;
  // For searching: whether its names, category, summary or attribute names hold the text, in any letter case.
  bool mentions(std::string_view text) const;
};

// The definition of the operand at a position, when there are `count` in all. Null past the last.
const OperandDefinition* operand_at(std::span<const OperandDefinition> operands, std::size_t position,
                                    std::size_t count);

class Catalog {
 public:
  struct Family {
    std::string name;
    std::string title;
    std::vector<std::string> versions;  // Oldest first.
    bool ignores_case = false;          // In operator names.
    Attributes facts;
  };

  Catalog() = default;
  Catalog(Family family, std::vector<OperatorDefinition> operators);

  const Family& family() const { return family_; }
  // By name, then by version. An operator whose operands changed has one definition for each span of versions.
  std::span<const OperatorDefinition> operators() const { return operators_; }

  // The position of a version; that of the newest for one that is not listed.
  int version_index(std::string_view version) const;
  // "opset4 to opset10", "from 1.0"; empty for all versions.
  std::string versions_text(VersionSpan span) const;

  // By name or alias. If no definition contains the version, the nearest. Null for an unknown operator.
  const OperatorDefinition* find(std::string_view type, int version) const;

 private:
  std::string key_of(std::string_view type) const;

  Family family_;
  std::vector<OperatorDefinition> operators_;
  std::unordered_map<std::string, std::vector<std::size_t>> by_name_;
};

std::vector<std::string> catalog_families();
// Throws `usage` for an unknown family.
Catalog load_catalog(std::string_view family);

}  // namespace tl
