#include "analysis/compare/results.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <utility>

#include "core/flat_bytes.h"
#include "core/text.h"

namespace tl::compare {
namespace {

// Each record's members are listed once, for writing and for reading.
template <class Archive>
void transfer(Archive& archive, Change& change) {
  archive(change.nodes, change.kind, change.subject, change.before, change.after, change.detail, change.value_a,
          change.value_b);
}

template <class Archive>
void transfer(Archive& archive, StructureDiff& diff) {
  archive(diff.matches, diff.added, diff.removed, diff.changes, diff.notes);
}

template <class Archive>
void transfer(Archive& archive, std::optional<Mismatch>& mismatch) {
  bool is_there = mismatch.has_value();
  archive(is_there);
  if (!is_there) return;
  if (!mismatch) mismatch = Mismatch{};
  archive(mismatch->index, mismatch->count, mismatch->offset, mismatch->expected, mismatch->found);
}

template <class Archive>
void transfer(Archive& archive, ValuePair& pair) {
  archive(pair.a, pair.b, pair.nodes, pair.shape_a, pair.shape_b, pair.total, pair.own, pair.outcome,
          pair.is_transposed, pair.is_fitted, pair.is_clipped, pair.file, pair.mismatch);
}

template <class Archive>
void transfer(Archive& archive, ValueDiff& diff) {
  archive(diff.pairs, diff.lone_a, diff.lone_b, diff.lone_files, diff.first_divergence, diff.first_pair, diff.summary,
          diff.notes);
}

// Writes to `written` if there is one, and otherwise reads from `unread`.
struct FlatArchive {
  Bytes* written = nullptr;
  std::span<const std::byte> unread;

  template <class... Members>
  void operator()(Members&... members) {
    (pass(members), ...);
  }

  template <class T>
  void pass(T& member) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      written != nullptr ? flat::write(*written, member) : flat::read(unread, member);
    } else if constexpr (requires { member.resize(0); }) {
      std::size_t count = member.size();
      pass(count);
      member.resize(count);
      for (auto& item : member) pass(item);
    } else {
      transfer(*this, member);
    }
  }
};

template <class Diff>
Bytes written(Diff diff) {
  Bytes bytes;
  FlatArchive{.written = &bytes}(diff);
  return bytes;
}

template <class Diff>
Diff read(std::span<const std::byte> bytes) {
  Diff diff;
  FlatArchive{.unread = bytes}(diff);
  return diff;
}

// The lower, the worse.
double merit_of(const ValuePair& pair, Ranking ranking) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (ranking == Ranking::order) return 0;
  if (ranking == Ranking::own_sqnr && pair.own) return pair.own->sqnr;
  if (ranking == Ranking::own_sqnr) return pair.outcome == Outcome::diverges ? -infinity : infinity;
  if (!pair.total) return -infinity;
  if (ranking == Ranking::largest_error) return -pair.total->largest_error;
  return ranking == Ranking::cosine ? pair.total->cosine : pair.total->sqnr;
}

}  // namespace

std::string_view name_of(ChangeKind kind) {
  constexpr std::array names{"operator", "attribute", "type", "quantization", "weights", "connection"};
  return names[std::to_underlying(kind)];
}

std::string_view name_of(Outcome outcome) {
  constexpr std::array names{"equal", "close", "inherited", "diverges"};
  return names[std::to_underlying(outcome)];
}

std::string Change::text() const {
  const std::string lead = subject.empty() ? "" : subject + ": ";
  return detail.empty() ? concat(lead, before, " → ", after) : lead + detail;
}

Bytes StructureDiff::serialize() const { return written(*this); }

StructureDiff StructureDiff::deserialize(std::span<const std::byte> bytes) { return read<StructureDiff>(bytes); }

std::vector<std::uint32_t> ValueDiff::ranked(Ranking ranking) const {
  std::vector<std::uint32_t> order(pairs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t index) { return std::pair(merit_of(pairs[index], ranking), index); });
  return order;
}

Bytes ValueDiff::serialize() const { return written(*this); }

ValueDiff ValueDiff::deserialize(std::span<const std::byte> bytes) { return read<ValueDiff>(bytes); }

}  // namespace tl::compare
