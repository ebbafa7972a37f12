#include "io/csv.h"

#include <vector>

#include "core/text.h"

namespace tl {
namespace {

std::string cell_text(const Literal& cell) {
  if (cell.kind == Literal::Kind::none) return "";
  if (cell.kind != Literal::Kind::string) return literal_text(cell);
  std::string quoted = trim(cell.text).find_first_of("=+-@") == 0 ? "\"'" : "\"";
  for (const char c : printable(cell.text)) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace

std::string csv_line(std::span<const Literal> cells) {
  std::vector<std::string> texts;
  texts.reserve(cells.size());
  for (const Literal& cell : cells) texts.push_back(cell_text(cell));
  return join(texts, ",") + "\r\n";
}

}  // namespace tl
