#include "api/open.h"

#include <algorithm>
#include <iterator>
#include <unordered_set>
#include <utility>

#include "api/foreign_file.h"
#include "api/open_given.h"
#include "core/error.h"
#include "formats/registry/registry.h"
#include "io/unicode.h"

namespace tl {
namespace {

// The files that no format knows, from which a model takes its companions.
class Companions {
 public:
  Companions(std::vector<GivenFile> files, const FindFile& beside) : files_(std::move(files)), beside_(beside) {}

  Document decode(const GivenFile& given, const Format& format) {
    used_.insert(given.origin.get());
    std::vector<std::pair<std::string, Source>> placeholders;
    Document document = decode_document(format, as_utf8(given.file), [&](std::string_view name) {
      Source file = find(given, name);
      if (!file || !is_placeholder(*file)) return file;
      placeholders.emplace_back(file_name_of(name), file);
      return Source();
    });
    for (const auto& [name, file] : placeholders) explain_placeholder(document, name, *file);
    return document;
  }

  bool is_used(const Source& origin) const { return used_.contains(origin.get()); }

 private:
  Source find(const GivenFile& model, std::string_view name) {
    const GivenFile* found = companion_among(files_, model, name);
    if (found == nullptr) return beside_ ? beside_(name) : nullptr;
    used_.insert(found->origin.get());
    return found->file;
  }

  std::vector<GivenFile> files_;
  std::unordered_set<const ByteSource*> used_;
  const FindFile& beside_;
};

struct RecognizedFile {
  GivenFile given;
  const Format* format;
};

const Format* recognize_given(const GivenFile& given) try { return recognize(*given.file); } catch (Error& error) {
  if (!given.is_loose()) error.name_file(given.path);
  throw;
}

[[noreturn]] void refuse_several_models(const std::vector<RecognizedFile>& files) {
  constexpr std::size_t most_named = 6;
  std::vector<std::string_view> paths;
  for (const RecognizedFile& file : files) {
    if (holds_graphs(*file.format)) paths.emplace_back(file.given.path);
  }
  if (paths.size() > most_named) {
    paths.resize(most_named);
    paths.emplace_back("…");
  }
  fail_usage("these files hold more than one model (", join(paths, ", "), "); open one at a time");
}

}  // namespace

bool holds_graphs(const Format& format) { return !format.runnable_operators().empty(); }

OpenedFiles open_files(const std::vector<Source>& files, const FindFile& beside) {
  if (files.empty()) fail_usage("no file was given");
  std::vector<RecognizedFile> recognized;
  std::vector<GivenFile> unrecognized;
  for (GivenFile& given : unpack_files(files)) {
    if (const Format* format = recognize_given(given)) {
      recognized.push_back({std::move(given), format});
    } else {
      unrecognized.push_back(std::move(given));
    }
  }
  if (recognized.empty()) refuse_foreign_files(unrecognized);
  // Telling a model from a table has a price in the page, which one model with its weights need not pay.
  const auto is_model = [](const RecognizedFile& file) { return holds_graphs(*file.format); };
  if (recognized.size() > 1 && std::ranges::count_if(recognized, is_model) > 1) refuse_several_models(recognized);

  Companions companions(std::move(unrecognized), beside);
  auto main = recognized.size() == 1 ? recognized.begin() : std::ranges::find_if(recognized, is_model);
  if (main == recognized.end()) main = recognized.begin();
  OpenedFiles opened{.document = companions.decode(main->given, *main->format)};
  recognized.erase(main);
  for (const auto& [given, format] : recognized) {
    // In a folder, a table that says nothing of the model, or a file that only looks like one, is passed over.
    try {
      Document table = companions.decode(given, *format);
      if (!format->annotate(table, opened.document.model) && given.is_loose())
        opened.tables.push_back(std::move(table));
    } catch (const Error&) {
      if (given.is_loose()) throw;
    }
  }
  std::ranges::copy_if(files, std::back_inserter(opened.others),
                       [&](const Source& file) { return !companions.is_used(file); });
  return opened;
}

void refuse_unused_file(const ByteSource& file) {
  fail_usage(file.name(), " is neither the model's weights nor notes on it");
}

}  // namespace tl
