#include "viewer/workspace.h"

#include "catalog/family_files.h"
#include "core/byte_source.h"
#include "core/text.h"

namespace tl {

Workspace::Workspace(std::function<void(const Message&)> post)
    : link(std::move(post)), view(model, link, [this](std::string_view failure) {
        if (!failure.empty()) error = failure;
        ++details_number;
      }) {}

const Catalog& Workspace::catalog(std::string_view family) {
  if (!family.empty() && files_of_family(family).empty()) return catalog({});
  const auto found = catalogs_.find(family);
  if (found != catalogs_.end()) return found->second;
  return catalogs_[std::string(family)] = family.empty() ? Catalog() : load_catalog(family);
}

std::string Workspace::file_name_with(std::string_view ending) const { return concat(stem_of(file_name), ending); }

void Workspace::forget_results() {
  link.forget_all();
  tables.clear();
  tensor.reset();
  inputs = {};
  labels = {};
  given_figures.reset();
  run_number = 0;
  wants_run = false;
  error.clear();
  paint(std::nullopt);
  analysis_number = 0;
  ++details_number;
}

void Workspace::open(const Message& opened) {
  forget_results();
  Model next = Model::deserialize(opened.buffers[0]);
  const bool keeps_view = opened.flag("extends") && next.nodes().size() == model.nodes().size() &&
                          next.values().size() == model.values().size();
  model = std::move(next);
  inputs = RunInputs(model);
  file_name = printable(opened.text("name"));
  for (const Bytes& table : std::span(opened.buffers).subspan(3)) tables.push_back(Model::deserialize(table));
  if (keeps_view) {
    view.lay_out_again();
  } else {
    view.show(opened.buffers[1], SceneOptions::deserialize(opened.buffers[2]));
  }
}

void Workspace::close() {
  forget_results();
  model = {};
  file_name.clear();
  panel.clear();
  view.show(Scene().serialize(), {});
}

void Workspace::analyse(const std::vector<Fields>& input_sizes) {
  Message request("analyse");
  for (const Fields& size : input_sizes) request.add("sizes", size);
  link.ask(Worker::decoder, std::move(request), [this](Message& reply) {
    if (reply.failed()) {
      error = reply.text("message");
      if (analysis_number > 0) return;
      model.report(Severity::warning, {}, concat("the checks did not finish: ", error));
    } else {
      model = Model::deserialize(reply.buffers[0]);
      if (reply.buffers.size() > 1) view.refresh(reply.buffers[1]);
    }
    ++analysis_number;
    ++details_number;
  });
}

void Workspace::inspect(TensorChoice choice) {
  tensor = std::move(choice);
  panel = "Tensor";
}

void Workspace::paint(std::optional<Painting> painting) {
  painting_ = std::move(painting);
  ++painting_number;
}

}  // namespace tl
