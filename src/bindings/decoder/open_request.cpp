// Decides what newly given files are: another model, a part of the open one, or inputs for it.
#include <algorithm>
#include <array>

#include "api/foreign_file.h"
#include "api/open_given.h"
#include "bindings/decoder/decoder.h"
#include "bindings/decoder/second_model.h"
#include "formats/registry/registry.h"
#include "io/npy.h"
#include "io/npz.h"
#include "viewer/message/view_names.h"

namespace tl {
namespace {

// An input, labels or figures: the page reads these for the model, in web/given_file.ts.
bool is_for_model(const Source& file) {
  constexpr auto endings = std::to_array<std::string_view>({".png", ".jpg", ".jpeg", ".jfif", ".bmp", ".gif", ".webp",
                                                            ".avif", ".tif", ".tiff", ".heic", ".raw", ".input", ".txt",
                                                            ".csv", ".tsv", ".json", ".names", ".labels"});
  if (is_packed(*file)) return false;
  if (std::ranges::contains(endings, lower_case(extension_of(file->name())))) return recognize(*file) == nullptr;
  const Bytes head = file->read(0, std::min<std::uint64_t>(file->size(), 16));
  return is_npy(head) || is_npz(head);
}

bool has_graph(const OpenedFiles& opened) { return !opened.document.model.graphs().empty(); }

// Opens `added` on their own or, where they are no model, together with the open model's files. Returns which it did.
bool open_or_extend(OpenedFiles& opened, std::vector<Source> kept, const std::vector<Source>& added) {
  const auto is_recognized = [](const GivenFile& given) { return recognize(*given.file) != nullptr; };
  if (kept.empty() || std::ranges::any_of(unpack_files(added), is_recognized)) {
    opened = open_files(added);
    if (kept.empty() || has_graph(opened)) return false;
  }
  // A placeholder gives way, since the real weights may come under another name.
  const auto placeholders =
      std::ranges::stable_partition(kept, [](const Source& file) { return !is_placeholder(*file); });
  std::vector<Source> files(kept.begin(), placeholders.begin());
  files.append_range(added);
  opened = open_files(files);
  opened.others.append_range(placeholders);
  const bool is_any_used =
      std::ranges::any_of(added, [&](const Source& file) { return !std::ranges::contains(opened.others, file); });
  // On their own they are refused, with the reason.
  if (!is_any_used) open_files(added);
  return true;
}

}  // namespace

// The request's first `kept` files are those of the open model.
Message open_request(Decoder& decoder, const Message& request) {
  const std::vector<Source> files = files_of(request);
  const auto first_added = files.begin() + request.index("kept");
  Message reply("opened");
  std::vector<Source> added;
  for (auto file = first_added; file != files.end(); ++file) {
    if (is_for_model(*file)) {
      reply.add("arrays", Literal::of_integer(file - files.begin()));
    } else {
      added.push_back(*file);
    }
  }
  if (added.empty() && first_added != files.begin()) return reply.set("type", "only-arrays");

  report_progress(request, "Reading", 0.1);
  decoder = {};
  const std::vector<Source> second = take_second_model(added);
  for (const Source& file : second)
    reply.add("second", Literal::of_integer(std::ranges::find(files, file) - files.begin()));
  const bool extends = open_or_extend(decoder.opened, {files.begin(), first_added}, added.empty() ? files : added);
  const Model& model = decoder.model();
  for (const ModelFile& file : model.files()) {
    if (file.is_missing) reply.add("missing", Literal::of_string(model[file.name]));
  }
  if (request.flag("asksForMissing") && reply.has("missing")) return reply.set("type", "incomplete");

  report_progress(request, "Laying out", 0.5);
  decoder.options = {.graph = graph_with_key(model, request.text("graph")),
                     .direction = direction_named(request.text("direction"))};
  for (auto file = extends ? files.begin() : first_added; file != files.end(); ++file) {
    const bool is_used = !is_for_model(*file) && !std::ranges::contains(decoder.opened.others, *file);
    const bool is_of_second = std::ranges::contains(second, *file) && !std::ranges::contains(added, *file);
    if (is_used && !is_of_second) reply.add("used", Literal::of_integer(file - files.begin()));
  }
  reply.set("extends", extends).set("graphs", model.graphs().size());
  reply.set("name", model.files().empty() ? std::string_view(added.front()->name()) : model[model.files()[0].name]);
  reply.buffers.push_back(model.serialize());
  reply.buffers.push_back(next_scene(decoder));
  reply.buffers.push_back(decoder.options.serialize());
  for (const Document& table : decoder.opened.tables) reply.buffers.push_back(table.model.serialize());
  return reply;
}

}  // namespace tl
