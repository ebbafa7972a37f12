// Decides what newly given files are: another model, a part of the open one, or inputs for it.
#include <algorithm>

#include "bindings/decoder/decoder.h"
#include "formats/registry/registry.h"
#include "io/npy.h"
#include "io/npz.h"
#include "viewer/message/view_names.h"

namespace tl {
namespace {

bool is_array(const Source& file) {
  const Bytes head = file->read(0, std::min<std::uint64_t>(file->size(), 16));
  // Many model formats are zip files too.
  return is_npy(head) || (is_npz(head) && equal_ignoring_case(extension_of(file->name()), ".npz"));
}

bool has_graph(const OpenedFiles& opened) { return !opened.document.model.graphs().empty(); }

// Opens `added` on their own or, where they are no model, together with the open model's files. Returns which it did.
bool open_or_extend(OpenedFiles& opened, std::vector<Source> kept, const std::vector<Source>& added) {
  if (kept.empty() || std::ranges::any_of(added, [](const Source& file) { return recognize(*file) != nullptr; })) {
    opened = open_files(added);
    if (kept.empty() || has_graph(opened)) return false;
  }
  kept.insert(kept.end(), added.begin(), added.end());
  opened = open_files(kept);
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
    if (is_array(*file)) {
      reply.add("arrays", Literal::of_integer(file - files.begin()));
    } else {
      added.push_back(*file);
    }
  }
  if (added.empty() && first_added != files.begin()) return reply.set("type", "only-arrays");

  report_progress(request, "Reading", 0.1);
  decoder = {};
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
    const bool is_used = !is_array(*file) && !std::ranges::contains(decoder.opened.others, *file);
    if (is_used) reply.add("used", Literal::of_integer(file - files.begin()));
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
