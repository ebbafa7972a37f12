#include "formats/opinfo/registration.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "core/text.h"

namespace tl::opinfo {
namespace {

using Kind = Literal::Kind;

constexpr auto older_spellings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"param_type", "paramType"},
    {"default_value", "defaultValue"},
    {"value_depend", "valueDepend"},
    {"binfile_name", "binfile"},
    {"kernel_name", "kernel"},
    {"dynamic_shape", "dynamicShapeSupport"},
    {"dynamic_rank_support", "dynamicRankSupport"},
    {"dynamic_compile_static", "dynamicCompileStatic"},
    {"need_check_supported", "needCheckSupport"},
    {"is_dynamic_format", "dynamicFormat"},
});

void respell(Literal& value) {
  for (Attribute& field : value.fields) {
    for (const auto& [older, present] : older_spellings) {
      if (field.name == older) field.name = present;
    }
    for (Literal& item : field.value.items) respell(item);
  }
}

std::string_view text_at(const Literal& object, std::string_view key) {
  const Literal* value = find_attribute(object.fields, key);
  return value != nullptr ? std::string_view(value->text) : "";
}

// Moves a list, or a comma-separated text, out of a port.
std::vector<Literal> take_column(Literal& port, std::string_view key) {
  const auto found = std::ranges::find(port.fields, key, &Attribute::name);
  if (found == port.fields.end()) return {};
  std::vector<Literal> column = std::move(found->value.items);
  for (const std::string_view entry : split(found->value.text, ',')) column.push_back(Literal::of_string(entry));
  port.fields.erase(found);
  return column;
}

// Position k of every port's dtypes and formats makes row k. A column that stops early leaves the later rows narrow.
std::vector<Literal> rows_from_columns(Registration& registration) {
  std::vector<std::pair<std::vector<Literal>, std::vector<Literal>>> columns;
  std::size_t count = 0;
  for (auto* ports : {&registration.inputs, &registration.outputs}) {
    for (Literal& port : *ports) {
      const auto& [dtypes, formats] = columns.emplace_back(take_column(port, "dtype"), take_column(port, "format"));
      count = std::max({count, dtypes.size(), formats.size()});
    }
  }
  const Literal any = Literal::of_string("");
  std::vector<Literal> rows(count, Literal::of_list({}));
  for (const auto& [dtypes, formats] : columns) {
    // One format holds for all rows.
    const std::size_t filled =
        std::min(dtypes.empty() ? count : dtypes.size(), formats.size() < 2 ? count : formats.size());
    for (std::size_t row = 0; row < filled; ++row) {
      rows[row].items.push_back(Literal::of_list(
          {dtypes.empty() ? any : dtypes[row], formats.empty() ? any : formats[std::min(row, formats.size() - 1)]}));
    }
  }
  return rows;
}

std::optional<std::int64_t> number_after(std::string_view key, std::string_view prefix) {
  return key.starts_with(prefix) ? parse_integer(key.substr(prefix.size())) : std::nullopt;
}

// {"flag": "True"} is true, and {"value": "conv2d"} is "conv2d".
Literal vendor_flag(Literal value) {
  if (value.fields.size() == 1 && (value.fields[0].name == "flag" || value.fields[0].name == "value")) {
    value = Literal(value.fields[0].value);
  }
  const bool is_true = equal_ignoring_case(value.text, "true");
  return is_true || equal_ignoring_case(value.text, "false") ? Literal::of_boolean(is_true) : value;
}

// In the order of `attr.list`, and then those that it leaves out.
std::vector<Literal> vendor_attributes(std::string_view list, Attributes described) {
  std::vector<Literal> attributes;
  const auto add = [&](std::string_view name, Attributes fields) {
    fields.insert(fields.begin(), {"name", Literal::of_string(name)});
    attributes.push_back(Literal::of_map(std::move(fields)));
  };
  for (const std::string_view name : split(list, ',')) {
    const auto found = std::ranges::find(described, name, &Attribute::name);
    add(name, found != described.end() ? found->value.fields : Attributes{});
    if (found != described.end()) described.erase(found);
  }
  for (const Attribute& attribute : described) add(attribute.name, attribute.value.fields);
  return attributes;
}

// "x, bias?, rest..."
std::string ports_text(const std::vector<Literal>& ports) {
  std::vector<std::string> names;
  for (const Literal& port : ports) {
    const std::string_view occurs = text_at(port, "paramType");
    names.push_back(concat(text_at(port, "name"), occurs == "optional" ? "?" : occurs == "dynamic" ? "..." : ""));
  }
  return join(names, ", ");
}

// The distinct entries of one half of the cells.
std::string halves_text(const std::vector<Literal>& rows, std::size_t half) {
  std::vector<std::string_view> entries;
  for (const Literal& row : rows) {
    for (const Literal& cell : row.items) {
      if (half < cell.items.size() && !cell.items[half].text.empty()) entries.push_back(cell.items[half].text);
    }
  }
  std::ranges::sort(entries);
  entries.erase(std::ranges::unique(entries).begin(), entries.end());
  return join(entries, ", ");
}

}  // namespace

Registration from_reg_op(Literal object) {
  respell(object);
  Registration registration{.name = std::string(text_at(object, "op_name")),
                            .imply_type = std::string(text_at(object, "imply_type"))};
  // A custom operator has a target instead.
  if (registration.imply_type.empty()) registration.imply_type = text_at(object, "target");
  const std::map<std::string_view, std::vector<Literal>*> lists{{"inputs", &registration.inputs},
                                                                {"outputs", &registration.outputs},
                                                                {"attr", &registration.attributes},
                                                                {"dtype_format", &registration.rows}};
  for (Attribute& field : object.fields) {
    if (const auto list = lists.find(field.name); list != lists.end() && field.value.kind == Kind::list) {
      *list->second = std::move(field.value.items);
    } else if (field.name != "op_name" && field.name != "imply_type") {
      registration.flags.push_back(std::move(field));
    }
  }
  if (registration.rows.empty()) registration.rows = rows_from_columns(registration);
  return registration;
}

Registration from_vendor_entry(Attribute entry) {
  constexpr std::string_view attribute_prefix = "attr_";
  Registration registration{.name = std::move(entry.name), .imply_type = "TBE"};
  std::map<std::int64_t, Literal> inputs;
  std::map<std::int64_t, Literal> outputs;
  std::string attribute_list;
  Attributes described;
  for (auto& [key, value, is_default] : entry.value.fields) {
    if (const auto input = number_after(key, "input")) {
      inputs[*input] = std::move(value);
    } else if (const auto output = number_after(key, "output")) {
      outputs[*output] = std::move(value);
    } else if (key == "attr") {
      attribute_list = text_at(value, "list");
    } else if (key.starts_with(attribute_prefix)) {
      described.push_back({key.substr(attribute_prefix.size()), std::move(value)});
    } else if (key == "opInfo") {
      registration.imply_type = "AiCPU";
      for (const Attribute& field : value.fields) registration.flags.push_back({field.name, vendor_flag(field.value)});
    } else {
      registration.flags.push_back({key, vendor_flag(std::move(value))});
    }
  }
  for (auto& [number, port] : inputs) registration.inputs.push_back(std::move(port));
  for (auto& [number, port] : outputs) registration.outputs.push_back(std::move(port));
  registration.attributes = vendor_attributes(attribute_list, std::move(described));
  registration.rows = rows_from_columns(registration);
  return registration;
}

Attributes listed(Registration registration) {
  auto& [name, imply_type, inputs, outputs, attributes, flags, rows] = registration;
  const bool has_ports = !inputs.empty() || !outputs.empty();
  return {{"name", Literal::of_string(name)},
          {"imply_type", Literal::of_string(imply_type)},
          {"ports", Literal::of_string(has_ports ? concat(ports_text(inputs), " → ", ports_text(outputs)) : "")},
          {"dtypes", Literal::of_string(halves_text(rows, 0))},
          {"formats", Literal::of_string(halves_text(rows, 1))},
          {"inputs", Literal::of_list(std::move(inputs))},
          {"outputs", Literal::of_list(std::move(outputs))},
          {"attributes", Literal::of_list(std::move(attributes))},
          {"flags", Literal::of_map(std::move(flags))},
          {"dtype_format", Literal::of_list(std::move(rows))}};
}

}  // namespace tl::opinfo
