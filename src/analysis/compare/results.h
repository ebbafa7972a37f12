// What a comparison finds. A is the reference and B is held against it; each id refers to the Model of its side.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/model.h"

namespace tl::compare {

struct Tolerances {
  double absolute = 1e-8;
  // Of each weight, and of the largest magnitude in a computed value. Left out, it follows from the types compared.
  std::optional<double> relative;
  // In dB: the least that a layer may reach on the other model's input, where the two are not quantised alike.
  double least_sqnr = 15;
};

struct NodePair {
  NodeId a;
  NodeId b;
};

enum class ChangeKind : std::uint8_t { operation, attribute, type, quantization, weights, connection };

// "operator", "attribute", "type", "quantization", "weights", "connection"
std::string_view name_of(ChangeKind kind);

// One difference between two matched nodes. Its texts are not yet printable().
struct Change {
  NodePair nodes;
  ChangeKind kind = ChangeKind::operation;
  std::string subject;  // An attribute's name, or the id of an operand in B.
  std::string before;
  std::string after;
  std::string detail;  // Of weights: "3 of 432 differ, by up to 0.25 at [0, 1, 2, 0]".
  ValueId value_a;     // The operands, where the change is about one.
  ValueId value_b;

  // "strides: 1, 1 → 2, 2"
  std::string text() const;
};

// Constants are not listed as nodes: they are the weights of the layer that computes with them.
struct StructureDiff {
  std::vector<NodePair> matches;   // Changed or not, in the order in which B runs.
  std::vector<NodeId> added;       // Of B.
  std::vector<NodeId> removed;     // Of A.
  std::vector<Change> changes;     // In the order of `matches`, so those of one node are adjacent.
  std::vector<std::string> notes;  // What could not be compared.

  bool is_empty() const { return added.empty() && removed.empty() && changes.empty(); }
  // For another instance of this same build.
  Bytes serialize() const;
  static StructureDiff deserialize(std::span<const std::byte> bytes);
};

// How near two tensors are, as the real numbers that they stand for. Positions count through B in row-major order.
struct Agreement {
  double cosine = 1;
  double sqnr = 0;           // In dB, with A as the signal. Infinite for equal tensors.
  double largest_error = 0;  // Infinite where only one has a NaN or an infinity.
  double peak = 0;           // The largest finite magnitude in A.
  std::uint64_t largest_at = 0;
};

enum class Outcome : std::uint8_t {
  equal,
  close,      // Within what the precision of the two layers explains.
  inherited,  // Further apart than that, but the layer agrees when it gets the other model's input.
  diverges,   // The layer's own doing.
};

// "equal", "close", "inherited", "diverges"
std::string_view name_of(Outcome outcome);

// The first element that is out of tolerance.
struct Mismatch {
  Shape index;               // In the model's layout.
  std::uint64_t count = 0;   // Of all such elements.
  std::uint64_t offset = 0;  // In elements, from the start of the dump.
  double expected = 0;
  double found = 0;
};

// Against dumps, both sides name the model's own value and node, and A is our run.
struct ValuePair {
  ValueId a;
  ValueId b;
  NodePair nodes;  // Those that compute the values; none for an input that is no node.
  Shape shape_a;
  Shape shape_b;
  std::optional<Agreement> total;  // Nothing where the sizes differ.
  std::optional<Agreement> own;    // Of B's layer, rerun on A's input. Nothing where it cannot be.
  Outcome outcome = Outcome::equal;
  bool is_transposed = false;  // The elements were compared in another order of axes.
  bool is_fitted = false;      // One side is integers with no stated scale, so the best one was fitted.
  bool is_clipped = false;     // The own error is mostly that A's numbers lie outside what B's scale and type hold.
  std::string file;            // Of a dump.
  std::optional<Mismatch> mismatch;
};

struct LoneValue {
  ValueId value;
  NodeId node;
  NodeId within;  // The next node of the same model whose result has a partner: the other fuses up to there.
};

enum class Ranking : std::uint8_t { order, cosine, sqnr, largest_error, own_sqnr };

struct ValueDiff {
  std::vector<ValuePair> pairs;  // In the order in which B runs.
  std::vector<LoneValue> lone_a;
  std::vector<LoneValue> lone_b;
  std::vector<std::string> lone_files;  // Dumps that name no value.
  // The node of B to look at first. Where several make up one layer of A, it may come before that of `first_pair`.
  NodeId first_divergence;
  std::optional<std::uint32_t> first_pair;  // Where it shows. Nothing if B does not run.
  std::string summary;                      // One sentence on the first divergence, or that there is none.
  std::vector<std::string> notes;           // Such as which inputs were seeded or transposed.

  bool diverges() const { return first_divergence || first_pair; }
  // Indices into `pairs`, the worst first.
  std::vector<std::uint32_t> ranked(Ranking ranking) const;
  // For another instance of this same build.
  Bytes serialize() const;
  static ValueDiff deserialize(std::span<const std::byte> bytes);
};

}  // namespace tl::compare
