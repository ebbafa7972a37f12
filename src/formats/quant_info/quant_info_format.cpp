#include "formats/quant_info/quant_info_format.h"

#include <cmath>
#include <optional>
#include <utility>

#include "core/error.h"
#include "core/literal_json.h"
#include "formats/json_probe.h"
#include "formats/quant_info/annotate.h"

namespace tl {
namespace {

using Kind = Literal::Kind;

bool is_section(std::string_view key) { return key == "param" || key == "output" || key == "input"; }

// However it is written: 8, 8.0 or "8".
std::optional<int> small_integer(const Literal& value) {
  constexpr double widest = 64;
  const std::optional<double> number = parse_real(literal_text(value));
  if (!number || *number != std::trunc(*number) || std::abs(*number) > widest) return std::nullopt;
  return static_cast<int>(*number);
}

// A setting is [bit width, fix point], either of which is null before calibration. Other schemes store more.
void describe(const Literal& setting, Attributes& row) {
  const std::vector<Literal>& items = setting.items;
  const std::optional<int> bits = items.empty() ? std::nullopt : small_integer(items[0]);
  const std::optional<int> fix_point = items.size() == 2 ? small_integer(items[1]) : std::nullopt;
  if (bits) row.push_back({"bit_width", Literal::of_integer(*bits)});
  if (bits && fix_point) {
    const double step = std::ldexp(1.0, -*fix_point);
    const double limit = std::ldexp(step, *bits - 1);
    row.push_back({"fix_point", Literal::of_integer(*fix_point)});
    row.push_back({"step", Literal::of_float64(step)});
    row.push_back({"range", Literal::of_list({Literal::of_float64(-limit), Literal::of_float64(limit - step)})});
  } else if (setting.kind != Kind::none) {
    row.push_back({"stored", setting});
  }
}

void add_rows(std::string_view section, const Attribute& entry, Model& model, std::vector<PackedAttributes>& rows) {
  // Release 1.4 has one bare pair, later ones a list of pairs.
  const std::vector<Literal>& items = entry.value.items;
  const bool is_list_of_pairs =
      !items.empty() &&
      (items.front().kind == Kind::list || (items.front().kind == Kind::none && items.back().kind != Kind::integer));
  const auto settings = is_list_of_pairs ? std::span(items) : std::span(&entry.value, 1);
  for (std::size_t position = 0; position < settings.size(); ++position) {
    Attributes row{{"name", Literal::of_string(entry.name)}, {"kind", Literal::of_string(section)}};
    if (settings.size() > 1) row.push_back({"position", Literal::of_unsigned(position)});
    describe(settings[position], row);
    rows.push_back(model.add_attributes(row));
  }
}

class QuantInfoFormat final : public Format {
 public:
  std::string_view name() const override { return "quant-info"; }

  Match sniff(const Probe& probe) const override {
    // The parameters of a large network fill the head, and then their names must do.
    const bool has_names = probe.head.size() < probe.file.size() && probe.head.contains("::");
    const bool matches = has_json_key(probe.head, "param") && (has_json_key(probe.head, "output") || has_names);
    return matches ? Match::plausible : Match::none;
  }

  void decode(const Source& file, const FindFile& /*find_file*/, Document& document) const override {
    document.add_source(file->name(), file);
    Model& model = document.model;
    const Literal json = parse_json(as_text(file->read_all()));
    const Literal* parameters = find_attribute(json.fields, "param");
    if (parameters == nullptr || parameters->kind != Kind::map) {
      fail_invalid("this JSON is not a quant_info.json: it has no object `param` at its top");
    }
    std::vector<PackedAttributes> rows;
    Attributes metadata;
    for (const Attribute& field : json.fields) {
      if (!is_section(field.name)) {
        metadata.push_back(field);
        continue;
      }
      for (const Attribute& entry : field.value.fields) add_rows(field.name, entry, model, rows);
    }
    std::vector<Text> columns;
    for (const std::string_view column : {"name", "kind", "bit_width", "fix_point", "step", "range"}) {
      columns.push_back(model.add_text(column));
    }
    model.add(Listing{.key = model.add_text("quantization"),
                      .title = model.add_text("Quantisation settings"),
                      .columns = model.add_range(columns),
                      .rows = model.add_range(rows)});
    const Literal* version = find_attribute(metadata, "version");
    model.header = {.title = model.add_text("Vitis AI quant_info"),
                    .version = model.add_text(version != nullptr ? literal_text(*version) : ""),
                    .metadata = model.add_attributes(metadata)};
  }

  bool annotate(const Document& notes, Model& model) const override {
    if (model.graphs().empty()) return false;
    quant_info::annotate(notes.model, model);
    return true;
  }
};

}  // namespace

const Format& quant_info_format() {
  static constexpr QuantInfoFormat format;
  return format;
}

}  // namespace tl
