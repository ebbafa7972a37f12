// A second model beside the open one, and what the workers found between the two. web/comparison.ts is the other side.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/compare/results.h"
#include "viewer/workspace.h"

namespace tl {

// A is the open model and the reference.
enum class Side : std::uint8_t { a, b };

inline Side other(Side side) { return side == Side::a ? Side::b : Side::a; }
inline std::string_view name_of(Side side) { return side == Side::a ? "A" : "B"; }
inline NodeId node_on(Side side, const compare::NodePair& pair) { return side == Side::a ? pair.a : pair.b; }

// What one request to a worker gave, or how far it is.
template <class Result>
struct Finding {
  std::optional<Result> result;
  std::string failure;
  Link::Ticket ticket = 0;
  float share_done = 0;
};

class Comparison {
 public:
  enum class Subject : std::uint8_t { changes, values, dumps };

  explicit Comparison(Workspace& first);
  Comparison(const Comparison&) = delete;
  Comparison& operator=(const Comparison&) = delete;

  Finding<compare::StructureDiff> changes;
  Finding<compare::ValueDiff> values;
  Finding<compare::ValueDiff> dumps;
  Fields tolerances;                   // They go with every request.
  std::size_t dump_count = 0;          // The files that the page holds.
  Subject subject = Subject::changes;  // What the panel and the graphs' colours show.
  Side active_side = Side::a;          // The one that keys and panels are about.

  bool has_second() const { return second_ && second_->has_graph(); }
  // B only while there is one.
  Workspace& workspace(Side side) const { return side == Side::a ? first_ : *second_; }
  // Grows with each change of the results or of the second model.
  std::uint32_t edition() const { return edition_; }
  // The node of the other side that computes the same; none if there is none.
  NodeId partner_of(Side side, NodeId node) const;

  // Takes the messages that have the field `comparison`.
  void receive(Message& message);
  // Call it when the first model is new.
  void start_over();
  bool is_waiting(Link::Ticket ticket) const { return link_.is_waiting(ticket); }
  bool is_idle() const { return link_.is_idle() && (!second_ || second_->link.is_idle()); }

  void tell_page(std::string_view type) const { link_.tell_page(Message(type)); }
  void find_changes();
  void compare_values();
  void compare_dumps();
  void cancel(Link::Ticket ticket);

 private:
  void open_second(const Message& opened);
  void forget_second();
  template <class Result>
  void ask(Finding<Result>& finding, Worker worker, std::string_view type);
  void note_results();

  Workspace& first_;
  Link link_;
  std::unique_ptr<Workspace> second_;  // Kept once it is made: its canvas has shaders to compile.
  std::array<std::vector<NodeId>, 2> partners_;
  std::uint32_t edition_ = 0;
};

}  // namespace tl
