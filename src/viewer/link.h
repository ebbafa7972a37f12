// The viewer's line to the page and, through it, to the workers.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string_view>
#include <utility>

#include "viewer/message/message.h"

namespace tl {

enum class Worker : std::uint8_t { decoder, executor, search };

class Link {
 public:
  using Ticket = std::uint32_t;  // Never 0.
  using Listener = std::function<void(Message&)>;

  explicit Link(std::function<void(const Message&)> post) : post_(std::move(post)) {}

  void tell_page(const Message& message) const { post_(message); }
  void copy(std::string_view text) const;
  // Hands the bytes to the browser as a download.
  void save(std::string_view file_name, Bytes bytes) const;

  // `on_reply` is called once, between frames, also if the request failed.
  Ticket ask(Worker worker, Message request, Listener on_reply, Listener on_progress = {});
  // The reply will be dropped.
  void forget(Ticket ticket) { requests_.erase(ticket); }
  void forget_all() { requests_.clear(); }
  bool is_waiting(Ticket ticket) const { return requests_.contains(ticket); }
  bool is_idle() const { return requests_.empty(); }

  // Takes a reply, a failure or a report of progress.
  void receive(Message& message);

 private:
  struct Request {
    Listener on_reply;
    Listener on_progress;
  };

  std::function<void(const Message&)> post_;
  std::map<Ticket, Request> requests_;
  Ticket last_ticket_ = 0;
};

}  // namespace tl
