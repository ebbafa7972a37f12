#include "formats/tosa/signatures.h"

#include <algorithm>
#include <array>

#include "core/text.h"
#include "formats/tosa/edition.h"
#include "formats/tosa/elements.h"

namespace tl::tosa {
namespace {

using Words = std::vector<std::string_view>;
// Inputs, outputs and accumulator.
using Sides = std::array<Words, 3>;
using Columns = std::array<std::string_view, 4>;

constexpr std::size_t quoted_bytes = 120;

Sides parse_signature(std::string_view signature) {
  Sides sides;
  std::size_t side = 0;
  for (const std::string_view word : split(signature, ' ')) {
    if (word == "->" || word == "in") {
      ++side;
    } else {
      sides[side].push_back(word);
    }
  }
  return sides;
}

// Whether the types have the form of the signature.
bool fill_columns(const Sides& signature, const Sides& types, Columns& columns, TypeVerdict& verdict) {
  for (std::size_t side = 0; side < signature.size(); ++side) {
    for (std::size_t position = 0; position < types[side].size() && !signature[side].empty(); ++position) {
      std::string_view wanted = signature[side][std::min(position, signature[side].size() - 1)];
      if (wanted.ends_with('!')) {
        wanted.remove_suffix(1);
        verdict.fixed_inputs.push_back(position);
      }
      if (wanted == "*") continue;
      if (wanted.size() == 1) {
        std::string_view& column = columns[static_cast<std::size_t>(wanted[0] - 'a')];
        if (column.empty()) column = types[side][position];
        wanted = column;
      }
      if (wanted != types[side][position]) return false;
    }
  }
  return true;
}

bool find_row(const Literal* rows, const Columns& columns, TypeVerdict& verdict) {
  if (rows == nullptr) return false;
  for (const Literal& row : rows->items) {
    const Words parts = split(row.text, '=');
    const Words choices = split(parts[0], ' ');
    const auto allows = [](std::string_view choice, std::string_view type) {
      return type.empty() || std::ranges::contains(split(choice, '|'), type);
    };
    if (!std::equal(choices.begin(), choices.end(), columns.begin(), allows)) continue;
    if (parts.size() > 1) verdict.remark = parts[1];
    return true;
  }
  return false;
}

bool are_allowed(const Attributes& facts, std::string_view release, const Sides& types, TypeVerdict& verdict) {
  const Literal* signature = find_attribute(facts, "signature");
  if (signature == nullptr) return true;
  Columns columns;
  if (!fill_columns(parse_signature(signature->text), types, columns, verdict)) return false;
  const Literal* rows = find_attribute(facts, "types");
  return rows == nullptr || find_row(rows, columns, verdict) ||
         (is_before_1_0(release) && find_row(find_attribute(facts, "types_before_1.0"), columns, verdict)) ||
         (release == "1.1" && find_row(find_attribute(facts, "types_from_1.1"), columns, verdict));
}

Words types_of(const Model& model, Range<Port> ports) {
  Words types;
  for (const Port& port : model[ports]) types.push_back(tosa_type_of(model, port.value));
  return types;
}

}  // namespace

const TypeVerdict& Signatures::judge(const Node& node) {
  const Model& model = document_.model;
  const std::string_view release = model[node.version];
  Sides types{types_of(model, node.inputs), types_of(model, node.outputs)};
  const Attributes attributes = model[node.attributes];
  const Literal* accumulator = is_before_1_0(release) ? nullptr : find_attribute(attributes, "acc_type");
  if (accumulator != nullptr)
    types[2].push_back(accumulator->text.empty() ? "UNKNOWN" : std::string_view(accumulator->text));

  const std::string kind = concat(model[node.type], " from (", join(types[0], ", "), ") to (", join(types[1], ", "),
                                  ")", types[2].empty() ? "" : " with acc_type ", join(types[2], ""));
  const auto [place, is_new] = verdicts_.try_emplace(kind);
  const OperatorDefinition* definition = is_new ? document_.definition_of(node) : nullptr;
  if (definition != nullptr && !are_allowed(definition->facts, release, types, place->second)) {
    place->second.problem = concat("TOSA ", release, " has no ", shortened(kind, quoted_bytes));
  }
  return place->second;
}

}  // namespace tl::tosa
