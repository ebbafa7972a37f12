#include "analysis/registration_match.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "core/text.h"

namespace tl {
namespace {

std::string text_at(const Attributes& fields, std::string_view key) {
  const Literal* value = find_attribute(fields, key);
  return value != nullptr ? literal_text(*value) : "";
}

std::string_view half_of(const Literal& cell, std::size_t half) {
  return half < cell.items.size() ? std::string_view(cell.items[half].text) : "";
}

bool admits(std::string_view listed, DType dtype) {
  if (listed == "float") return dtype == DType::float32;
  if (listed == "double") return dtype == DType::float64;
  return listed.empty() || listed == name_of(dtype);
}

bool is_plain(std::string_view format) {
  return format.empty() || format == "DefaultFormat" || format == "ND" || format == "NHWC";
}

// An operand, and the cell of a row that it must match.
struct Place {
  std::size_t column = 0;
  DType dtype = DType::unknown;
};

// By list position; a `dynamic` port takes what the others leave. Nothing if an operand or a required port is left
// over.
std::optional<std::vector<Place>> line_up(std::span<const Literal> ports, std::span<const OperandType> operands,
                                          std::span<const std::string> skipped, bool may_leave_required) {
  std::vector<Place> places;
  for (std::size_t column = 0; column < ports.size(); ++column) {
    if (std::ranges::contains(skipped, text_at(ports[column].fields, "name"))) continue;
    const std::string occurs = text_at(ports[column].fields, "paramType");
    const std::size_t left = operands.size() - places.size();
    if (left == 0 && occurs != "optional" && !may_leave_required) return std::nullopt;
    const std::size_t later_ports = ports.size() - column - 1;
    const std::size_t taken =
        occurs == "dynamic" && left > later_ports ? left - later_ports : std::min<std::size_t>(left, 1);
    for (std::size_t i = 0; i < taken; ++i) places.push_back({column, operands[places.size()].dtype});
  }
  return places.size() == operands.size() ? std::optional(places) : std::nullopt;
}

class Matcher {
 public:
  explicit Matcher(const Attributes& entry)
      : inputs_(find_attribute(entry, "inputs")->items),
        outputs_(find_attribute(entry, "outputs")->items),
        rows_(find_attribute(entry, "dtype_format")->items),
        flags_(find_attribute(entry, "flags")->fields),
        label_(text_at(entry, "name")) {
    if (const std::string kind = text_at(entry, "imply_type"); !kind.empty()) label_ += concat(" (", kind, ")");
  }

  RegistrationMatch run(const Signature& signature, std::span<const std::string> attribute_ports) const {
    if (text_at(flags_, "dynamicFormat") == "true") return unknown("chooses its rows when a model is compiled");
    if (std::ranges::none_of(rows_, [&](const Literal& row) { return is_whole(row); })) return unknown("lists no rows");
    const std::optional<std::vector<Place>> places = places_of(signature, attribute_ports);
    if (!places) return unknown("has ports that cannot be lined up with the node's operands");
    if (std::ranges::contains(*places, DType::unknown, &Place::dtype)) {
      return unknown("cannot be held against an operand whose dtype is not known");
    }
    const Literal& nearest = *std::ranges::min_element(rows_, {}, [&](const Literal& row) {
      return is_whole(row) ? std::tuple(false, mismatches(row, *places), !layouts(row, *places).empty())
                           : std::tuple(true, std::size_t{0}, false);
    });
    const std::size_t count = mismatches(nearest, *places);
    return {{.verdict = count == 0 ? Verdict::listed : Verdict::not_listed,
             .reason = count == 0 ? match_text(nearest, *places) : mismatch_text(*places),
             .entry_label = label_,
             .row = row_text(nearest)},
            count};
  }

 private:
  RegistrationMatch unknown(std::string_view why) const {
    return {{.reason = concat(label_, " ", why), .entry_label = label_}};
  }
  bool is_whole(const Literal& row) const { return row.items.size() == inputs_.size() + outputs_.size(); }

  std::optional<std::vector<Place>> places_of(const Signature& signature, std::span<const std::string> skipped) const {
    auto places = line_up(inputs_, signature.inputs, skipped, false);
    if (!places) {
      std::vector<OperandType> tensors = signature.inputs;
      std::erase_if(tensors, [](const OperandType& input) { return input.may_be_attribute; });
      places = line_up(inputs_, tensors, skipped, false);
    }
    // A kernel may give more than the node keeps, such as a normalisation's mean.
    const auto results = line_up(outputs_, signature.outputs, {}, true);
    if (!places || !results) return std::nullopt;
    for (const Place& result : *results) places->push_back({inputs_.size() + result.column, result.dtype});
    return places;
  }

  static std::size_t mismatches(const Literal& row, std::span<const Place> places) {
    return static_cast<std::size_t>(std::ranges::count_if(
        places, [&](const Place& place) { return !admits(half_of(row.items[place.column], 0), place.dtype); }));
  }

  // Those that the operands would have to be converted to.
  static std::vector<std::string_view> layouts(const Literal& row, std::span<const Place> places) {
    std::vector<std::string_view> formats;
    for (const Place& place : places) {
      const std::string_view format = half_of(row.items[place.column], 1);
      if (!is_plain(format) && !std::ranges::contains(formats, format)) formats.push_back(format);
    }
    return formats;
  }

  std::string match_text(const Literal& row, std::span<const Place> places) const {
    std::string text = concat("a row of ", label_, " matches");
    if (const auto formats = layouts(row, places); !formats.empty())
      text += concat(", after conversion to ", join(formats, " and "));
    if (text_at(flags_, "needCheckSupport") == "true")
      text += ", but the kernel may still refuse it (needCheckSupport)";
    return text;
  }

  std::string mismatch_text(std::span<const Place> places) const {
    std::array<std::vector<std::string_view>, 2> sides;
    for (const Place& place : places) sides[place.column < inputs_.size() ? 0 : 1].push_back(name_of(place.dtype));
    return concat("no row of ", label_, " is ", join(sides[0], ", "), " → ", join(sides[1], ", "));
  }

  std::string row_text(const Literal& row) const {
    std::array<std::vector<std::string>, 2> sides;
    for (std::size_t column = 0; column < row.items.size(); ++column) {
      const bool is_input = column < inputs_.size();
      const Literal& port = is_input ? inputs_[column] : outputs_[column - inputs_.size()];
      const std::string_view dtype = half_of(row.items[column], 0);
      const std::string cell =
          concat(text_at(port.fields, "name"), " ", dtype.empty() ? "any" : dtype, " ", half_of(row.items[column], 1));
      sides[is_input ? 0 : 1].emplace_back(trim(cell));
    }
    return concat(join(sides[0], ", "), " → ", join(sides[1], ", "));
  }

  const std::vector<Literal>& inputs_;
  const std::vector<Literal>& outputs_;
  const std::vector<Literal>& rows_;
  const Attributes& flags_;
  std::string label_;
};

}  // namespace

RegistrationMatch match_registration(const Attributes& entry, const Signature& signature,
                                     std::span<const std::string> attribute_ports) {
  return Matcher(entry).run(signature, attribute_ports);
}

}  // namespace tl
