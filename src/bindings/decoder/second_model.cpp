#include "bindings/decoder/second_model.h"

#include <algorithm>

#include "api/open.h"
#include "api/open_given.h"
#include "core/error.h"
#include "core/text.h"
#include "formats/registry/registry.h"

namespace tl {
namespace {

bool is_model(const Source& file) {
  return std::ranges::any_of(unpack_files({file}), [](const GivenFile& given) {
    const Format* format = recognize(*given.file);
    return format != nullptr && holds_graphs(*format);
  });
}

bool is_named_after(const Source& file, const Source& model) {
  return equal_ignoring_case(stem_of(file->name()), stem_of(model->name()));
}

}  // namespace

std::vector<Source> take_second_model(std::vector<Source>& files) {
  // Telling a model from a table has a price, which one model with its weights need not pay.
  const auto could_be_model = [](const Source& file) { return recognize(*file) != nullptr || is_archive(*file); };
  if (std::ranges::count_if(files, could_be_model) < 2) return {};
  std::vector<Source> models;
  std::ranges::copy_if(files, std::back_inserter(models), is_model);
  if (models.size() < 2) return {};
  if (models.size() > 2) fail_usage("these files hold ", models.size(), " models; open one, or two to compare them");

  std::vector<Source> first;
  std::vector<Source> second{models[1]};
  for (const Source& file : files) {
    if (file == models[1]) continue;
    const bool is_companion = file != models[0] && recognize(*file) == nullptr;
    const bool is_of_first = !is_companion || is_named_after(file, models[0]);
    const bool is_of_second = is_companion && is_named_after(file, models[1]);
    const auto has_its_name = [&](const Source& other) { return other->name() == file->name(); };
    if (is_companion && std::ranges::any_of(first, has_its_name)) {
      // Of two files with one name, from two folders, the later is the later model's.
      std::erase_if(second, has_its_name);
      second.push_back(file);
      continue;
    }
    // A file that is named after both, or after neither, may be either's.
    if (is_of_first || !is_of_second) first.push_back(file);
    if (is_of_second || !is_of_first) second.push_back(file);
  }
  files = std::move(first);
  return second;
}

}  // namespace tl
