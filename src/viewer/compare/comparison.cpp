#include "viewer/compare/comparison.h"

#include <utility>

#include "core/error.h"

namespace tl {
namespace {

// The page hands replies back with the same mark. What the second model says to the page itself needs none.
std::function<void(const Message&)> marked_post(const Link& link, std::string_view part) {
  return [&link, part](const Message& message) {
    if (part == "second" && !message.has("to")) return link.tell_page(message);
    link.tell_page(Message(message).set("comparison", part));
  };
}

}  // namespace

Comparison::Comparison(Workspace& first) : first_(first), link_(marked_post(first.link, "both")) {}

NodeId Comparison::partner_of(Side side, NodeId node) const {
  const std::vector<NodeId>& partners = partners_[std::to_underlying(side)];
  return node.index < partners.size() ? partners[node.index] : NodeId{};
}

void Comparison::receive(Message& message) {
  if (message.has("ticket")) {
    (message.text("comparison") == "second" ? second_->link : link_).receive(message);
  } else if (message.type() == "opened") {
    open_second(message);
  } else if (message.type() == "closed") {
    forget_second();
  } else if (message.type() == "dumps-chosen") {
    dump_count = message.index("count");
    compare_dumps();
  }
}

void Comparison::start_over() {
  for (const Link::Ticket ticket : {changes.ticket, values.ticket, dumps.ticket}) cancel(ticket);
  changes = {};
  values = dumps = {};
  dump_count = 0;
  subject = Subject::changes;
  if (has_second()) find_changes();
  note_results();
}

void Comparison::open_second(const Message& opened) {
  forget_second();
  if (!second_) second_ = std::make_unique<Workspace>(marked_post(first_.link, "second"));
  second_->open(opened);
  second_->analyse();
  first_.loading.reset();
  first_.panel = "Compare";
  subject = Subject::changes;
  find_changes();
}

void Comparison::forget_second() {
  for (const Link::Ticket ticket : {changes.ticket, values.ticket}) cancel(ticket);
  changes = {};
  values = {};
  active_side = Side::a;
  if (second_) second_->close();
  note_results();
}

void Comparison::find_changes() { ask(changes, Worker::decoder, "compare-structure"); }
void Comparison::compare_values() { ask(values, Worker::executor, "compare-values"); }
void Comparison::compare_dumps() { ask(dumps, Worker::executor, "compare-dumps"); }

void Comparison::cancel(Link::Ticket ticket) {
  if (!link_.is_waiting(ticket)) return;
  link_.forget(ticket);
  link_.tell_page(Message("cancel").set("cancelled", ticket));
}

template <class Result>
void Comparison::ask(Finding<Result>& finding, Worker worker, std::string_view type) {
  cancel(finding.ticket);
  finding = {};
  note_results();
  Message request(type);
  request.fields.append_range(tolerances.fields);
  try {
    if (worker == Worker::executor) first_.inputs.add_to(request);
  } catch (const Error& error) {
    finding.failure = error.what();
    return;
  }
  const auto take = [this, &finding](Message& reply) {
    if (reply.failed()) {
      finding.failure = reply.text("message");
    } else {
      finding.result = Result::deserialize(reply.buffers[0]);
    }
    note_results();
  };
  const auto follow = [&finding](Message& progress) {
    finding.share_done = static_cast<float>(progress.number("share"));
  };
  finding.ticket = link_.ask(worker, std::move(request), take, follow);
}

// Where fusion or another format leaves two nodes unlike, their values can still pair them.
void Comparison::note_results() {
  ++edition_;
  ++first_.details_number;
  partners_ = {};
  if (!has_second()) return;
  ++second_->details_number;
  for (const Side side : {Side::a, Side::b}) {
    std::vector<NodeId>& partners = partners_[std::to_underlying(side)];
    partners.resize(workspace(side).model.nodes().size());
    const auto join = [&](const compare::NodePair& pair) {
      if (pair.a && pair.b) partners[node_on(side, pair).index] = node_on(other(side), pair);
    };
    if (changes.result) std::ranges::for_each(changes.result->matches, join);
    if (values.result) std::ranges::for_each(values.result->pairs, join, &compare::ValuePair::nodes);
  }
}

}  // namespace tl
