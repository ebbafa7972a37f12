#include "io/tosa_test.h"

#include <algorithm>

#include "core/error.h"
#include "core/literal_json.h"
#include "io/unicode.h"

namespace tl {
namespace {

constexpr std::uint64_t largest_description = 1U << 20U;

std::string path_of(std::string text) {
  std::ranges::replace(text, '\\', '/');
  return text;
}

std::vector<std::string> texts_of(const Literal& json, std::string_view key) {
  const Literal* list = find_attribute(json.fields, key);
  if (list == nullptr || list->kind != Literal::Kind::list) fail_invalid("this TOSA test has no list named ", key);
  std::vector<std::string> texts;
  for (const Literal& item : list->items) {
    if (item.kind != Literal::Kind::string) fail_invalid(key, " should hold strings, not ", literal_text(item));
    texts.push_back(item.text);
  }
  return texts;
}

}  // namespace

std::optional<TosaTest> tosa_test_in(const Literal& json) {
  const Literal* model = find_attribute(json.fields, "tosa_file");
  if (model == nullptr && find_attribute(json.fields, "ifm_file") == nullptr) return std::nullopt;
  const std::vector<std::string> names = texts_of(json, "ifm_name");
  const std::vector<std::string> files = texts_of(json, "ifm_file");
  if (names.size() != files.size()) {
    fail_invalid("ifm_name has ", counted(names.size(), "name"), ", but ifm_file has ", counted(files.size(), "file"));
  }
  TosaTest test{.model_path = model != nullptr ? path_of(model->text) : ""};
  for (std::size_t index = 0; index < names.size(); ++index)
    test.inputs.push_back({names[index], path_of(files[index])});
  const Literal* meta = find_attribute(json.fields, "meta");
  test.generates_inputs = meta != nullptr && find_attribute(meta->fields, "data_gen") != nullptr;
  return test;
}

std::optional<TosaTest> read_tosa_test(const ByteSource& file) {
  if (file.size() > largest_description || !equal_ignoring_case(extension_of(file.name()), ".json"))
    return std::nullopt;
  const std::string text = as_utf8(as_text(file.read_all()));
  if (!text.contains("tosa_file") && !text.contains("ifm_file")) return std::nullopt;
  try {
    return tosa_test_in(parse_json(text));
  } catch (Error& error) {
    error.name_file(file.name());
    throw;
  }
}

}  // namespace tl
