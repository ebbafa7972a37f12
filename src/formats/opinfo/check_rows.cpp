#include "formats/opinfo/check_rows.h"

#include <algorithm>
#include <array>
#include <set>

#include "core/text.h"

namespace tl::opinfo {
namespace {

// Beside the names that NumPy has, what MindSpore and its vendor's files use. An empty one stands for any.
constexpr auto further_dtypes = std::to_array<std::string_view>(
    {"", "float", "double", "int", "uint", "complex32", "qint8", "qint16", "qint32", "quint8", "quint16", "resource",
     "variant", "string_ref", "dual", "hifloat8", "int2"});

bool is_dtype(std::string_view name) {
  return dtype_named(name).value_or(DType::unknown) != DType::unknown || std::ranges::contains(further_dtypes, name);
}

bool is_cell(const Literal& cell) {
  return cell.items.size() >= 2 && cell.items.size() <= 3 &&
         std::ranges::all_of(cell.items, [](const Literal& half) { return half.kind == Literal::Kind::string; });
}

void check_registration(const Attributes& entry, std::size_t number, Model& model) {
  const std::string& name = find_attribute(entry, "name")->text;
  const auto report = [&](std::string_view finding) {
    model.report(Severity::error, {}, concat(name, name.empty() ? "" : ", ", "registration ", number, ": ", finding));
  };
  if (trim(name).empty()) report("it has no name");
  const std::size_t ports =
      find_attribute(entry, "inputs")->items.size() + find_attribute(entry, "outputs")->items.size();
  std::set<std::string_view> strays;
  std::size_t row_number = 0;
  for (const Literal& row : find_attribute(entry, "dtype_format")->items) {
    ++row_number;
    if (row.items.size() != ports) {
      report(concat("row ", row_number, " has ", counted(row.items.size(), "cell"), " for ", counted(ports, "port")));
    }
    if (!std::ranges::all_of(row.items, is_cell)) {
      report(concat("row ", row_number, " has a cell that is not a dtype and a format"));
      continue;
    }
    for (const Literal& cell : row.items) {
      const std::string& dtype = cell.items.front().text;
      if (!is_dtype(dtype) && strays.insert(dtype).second)
        report(concat("row ", row_number, " has the unknown dtype ", dtype));
    }
  }
}

}  // namespace

void check_rows(Model& model) {
  std::size_t number = 0;
  for (const PackedAttributes row : model[model.listings().front().rows])
    check_registration(model[row], ++number, model);
}

}  // namespace tl::opinfo
