#include "viewer/link.h"

#include <array>

namespace tl {

void Link::copy(std::string_view text) const { tell_page(Message("copy").set("text", text)); }

void Link::save(std::string_view file_name, Bytes bytes) const {
  Message message = Message("save").set("name", file_name);
  message.buffers.push_back(std::move(bytes));
  tell_page(message);
}

Link::Ticket Link::ask(Worker worker, Message request, Listener on_reply, Listener on_progress) {
  constexpr std::array names{"decoder", "executor", "search"};
  requests_[++last_ticket_] = {std::move(on_reply), std::move(on_progress)};
  post_(request.set("to", names[std::to_underlying(worker)]).set("ticket", last_ticket_));
  return last_ticket_;
}

void Link::receive(Message& message) {
  const auto found = requests_.find(message.index("ticket"));
  if (found == requests_.end()) return;
  if (message.type() == "progress") {
    if (found->second.on_progress) found->second.on_progress(message);
    return;
  }
  const Listener on_reply = std::move(found->second.on_reply);
  requests_.erase(found);
  on_reply(message);
}

}  // namespace tl
