#include "api/open.h"

#include <algorithm>
#include <utility>

#include "api/foreign_file.h"
#include "core/error.h"
#include "formats/registry/registry.h"

namespace tl {
namespace {

// The files that no format knows, from which a model takes its companions.
class Companions {
 public:
  Companions(std::vector<Source> files, const FindFile& beside) : files_(std::move(files)), beside_(beside) {}

  Source find(std::string_view name) {
    const auto has_name = [&](const Source& file) { return equal_ignoring_case(file->name(), file_name_of(name)); };
    const auto has_extension = [&](const Source& file) {
      return equal_ignoring_case(extension_of(file->name()), extension_of(name));
    };
    auto found = std::ranges::find_if(files_, has_name);
    // Browsers rename a second download to "model (1).bin".
    if (found == files_.end() && std::ranges::count_if(files_, has_extension) == 1) {
      found = std::ranges::find_if(files_, has_extension);
    }
    if (found == files_.end()) return beside_ ? beside_(name) : nullptr;
    used_.push_back(*found);
    return *found;
  }

  std::vector<Source> unused() const {
    std::vector<Source> unused = files_;
    std::erase_if(unused, [&](const Source& file) { return std::ranges::contains(used_, file); });
    return unused;
  }

 private:
  std::vector<Source> files_;
  std::vector<Source> used_;
  const FindFile& beside_;
};

bool has_graph(const Document& document) { return !document.model.graphs().empty(); }

}  // namespace

OpenedFiles open_files(const std::vector<Source>& files, const FindFile& beside) {
  if (files.empty()) fail_usage("no file was given");
  std::vector<std::pair<Source, const Format*>> recognized;
  std::vector<Source> unrecognized;
  for (const Source& file : files) {
    if (const Format* format = recognize(*file)) {
      recognized.emplace_back(file, format);
    } else {
      unrecognized.push_back(file);
    }
  }
  if (recognized.empty()) refuse_foreign_files(files);

  Companions companions(std::move(unrecognized), beside);
  std::vector<Document> documents;
  documents.reserve(recognized.size());
  for (const auto& [file, format] : recognized) {
    documents.push_back(decode_document(*format, file, [&](std::string_view name) { return companions.find(name); }));
    if (std::ranges::count_if(documents, has_graph) > 1) {
      fail_usage("these files hold more than one model, ", file->name(), " among them; open one at a time");
    }
  }

  auto main = std::ranges::find_if(documents, has_graph);
  if (main == documents.end()) main = documents.begin();
  OpenedFiles opened{.document = std::move(*main), .others = companions.unused()};
  documents.erase(main);
  for (Document& table : documents) {
    if (!table.format->annotate(table, opened.document.model)) opened.tables.push_back(std::move(table));
  }
  return opened;
}

}  // namespace tl
