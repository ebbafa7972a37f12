#include "formats/onnx/external_files.h"

#include <algorithm>
#include <optional>

#include "core/error.h"

namespace tl::onnx {
namespace {

// With single forward slashes and no ".". Nothing for a path that could lead out of the folder that it starts in.
std::optional<std::string> path_inside(std::string location) {
  std::ranges::replace(location, '\\', '/');
  std::vector<std::string_view> parts = split(location, '/');
  const bool is_absolute = !parts.empty() && (parts.front().empty() || parts.front().ends_with(':'));
  std::erase_if(parts, [](std::string_view part) { return part.empty() || part == "."; });
  if (is_absolute || parts.empty() || std::ranges::contains(parts, std::string_view("..")) || location.contains('\0')) {
    return std::nullopt;
  }
  return join(parts, "/");
}

}  // namespace

std::uint32_t ExternalFiles::source_of(const std::string& location) {
  const auto [entry, is_new] = sources_.try_emplace(location, static_cast<std::uint32_t>(locations_.size() + 1));
  if (is_new) locations_.push_back(location);
  return entry->second;
}

void ExternalFiles::add_to(Document& document, const FindFile& find_file) const {
  Model& model = document.model;

  std::unordered_map<const ByteSource*, std::uint32_t> first_uses;
  for (const std::string& location : locations_) {
    const std::optional<std::string> path = path_inside(location);
    Source source = path ? find_file("./" + *path) : nullptr;
    // A file under another name can stand in for the only one, but not for one of several.
    if (source && locations_.size() > 1 && !equal_ignoring_case(source->name(), file_name_of(*path))) source = nullptr;
    const std::uint32_t index = document.add_source(path.value_or(location), source);
    if (!path) {
      model.report(Severity::error, {},
                   concat("the external data \"", location, "\" is not in the model's folder, so it is not read"));
    }
    if (!source) continue;
    const std::uint32_t first = first_uses.emplace(source.get(), index).first->second;
    if (model[model.files()[first].name] != *path) {
      // Files that are given one by one come without their folders.
      model.report(
          Severity::warning, {},
          concat("the files ", model[model.files()[first].name], " and ", *path, " cannot be told apart by name"));
      for (const std::uint32_t namesake : {first, index}) {
        document.sources[namesake] = nullptr;
        model[Id<ModelFile>{namesake}].is_missing = true;
      }
    }
  }
}

std::uint32_t source_of(const Model& model, std::string_view location) {
  const std::string path = path_inside(std::string(location)).value_or(std::string(location));
  for (std::uint32_t index = 1; index < model.files().size(); ++index) {
    if (model[model.files()[index].name] == path) return index;
  }
  fail_invalid("the weights are in ", location, ", which is missing");
}

}  // namespace tl::onnx
