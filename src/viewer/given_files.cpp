#include "viewer/given_files.h"

#include "core/flat_bytes.h"
#include "core/text.h"

namespace tl {
namespace {

void take_side_file(Workspace& workspace, const std::string& name, const Message& reply) {
  if (reply.failed()) {
    workspace.error = printable(reply.text("message"));
    return;
  }
  workspace.error.clear();
  workspace.panel = reply.has("columns") ? "Inside" : "Run";
  if (reply.flag("isTest")) return workspace.inputs.take_test(name, reply.records("inputs"));
  if (const Literal* labels = find_attribute(reply.fields, "labels")) {
    workspace.labels = {printable(name)};
    for (const Literal& label : labels->items) workspace.labels.names.push_back(label.text);
    return;
  }
  GivenFigures& figures = workspace.given_figures.emplace(printable(name), printable(reply.text("account")));
  for (const Fields& column : reply.records("columns")) {
    std::span<const std::byte> bytes = reply.buffers[figures.columns.size()];
    flat::read(bytes, figures.columns.emplace_back(printable(column.text("title"))).by_node);
  }
}

}  // namespace

void take_given_file(Workspace& workspace, Message& given) {
  if (!workspace.has_graph()) return;
  std::string name(given.text("name"));
  if (!given.buffers.empty()) {
    Message request = Message("side-file").set("name", name).set("purpose", given.text("purpose"));
    request.buffers = std::move(given.buffers);
    workspace.link.ask(Worker::decoder, std::move(request),
                       [&workspace, name](Message& reply) { take_side_file(workspace, name, reply); });
    return;
  }
  workspace.inputs.take({given.index("handle"), std::move(name), given.integer("width"), given.integer("height")},
                        given.text("input"));
  if (given.flag("shows")) workspace.panel = "Run";
  workspace.wants_run |= given.flag("runs");
}

void choose_input_file(const Workspace& workspace, std::string_view input) {
  workspace.link.tell_page(Message("choose-input").set("input", input));
}

void choose_side_file(const Workspace& workspace, std::string_view purpose) {
  workspace.link.tell_page(Message("choose-input").set("purpose", purpose));
}

}  // namespace tl
