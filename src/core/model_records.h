// What a Model is made of. Records hold no pointers, only places in the model's arrays: `model[node.name]`.
#pragma once

#include <compare>
#include <cstdint>

#include "core/category.h"
#include "core/dtype.h"

namespace tl {

// One record of a model, or none.
template <class T>
struct Id {
  static constexpr std::uint32_t none = 0xFFFFFFFF;
  std::uint32_t index = none;

  explicit operator bool() const { return index != none; }
  auto operator<=>(const Id&) const = default;
};

// Consecutive items of a model.
template <class T>
struct Range {
  std::uint32_t first = 0;
  std::uint32_t count = 0;

  bool empty() const { return count == 0; }
};

using Text = Range<char>;

struct PackedAttributes {
  Text bytes;
};

struct Value;
struct Node;
struct Graph;
struct Group;
using ValueId = Id<Value>;
using NodeId = Id<Node>;
using GraphId = Id<Graph>;
using GroupId = Id<Group>;

// Where a constant's bytes are. They are read when someone asks: Format::read_constant.
struct Constant {
  std::uint64_t offset = 0;
  std::uint64_t length = 0;
  std::uint32_t source = 0;    // An index into Model::files() and Document::sources.
  std::uint32_t encoding = 0;  // 0 is dense, as core/packing.h reads it, low bits first. Others are the format's own.
};

// real = (stored - zero_point) * scale + offset. With no scales, the value is not quantised.
struct Quantization {
  Range<double> scales;             // One, or one for each position along `axis`.
  Range<std::int64_t> zero_points;  // As many.
  Range<double> offsets;            // As many, or none.
  std::int32_t axis = 0;
};

// A tensor that flows along edges. It belongs to the model, not to one graph: some formats share them.
struct Value {
  Text id;    // Set by Model::finish: never empty, and unique in each graph that uses the value.
  Text name;  // As in the file.
  Range<Text> aliases;
  DType dtype = DType::unknown;
  Text type_name;  // The file's own spelling, where `dtype` is unknown or says less.
  bool has_rank = false;
  bool is_inferred = false;  // The file left the type or shape open, and shape inference filled it in.
  bool is_constant = false;  // Also when its bytes are missing.
  bool is_state = false;     // It persists from one run to the next.
  Range<std::int64_t> shape;
  Text layout;  // Such as "NHWC", where that is certain.
  Quantization quantization;
  Constant constant;
  PackedAttributes annotations;

  // Its integers stand for real numbers.
  bool is_scaled() const { return is_integer(dtype) && !quantization.scales.empty(); }
};

// An operand. Its value is none where an optional operand is left out.
struct Port {
  Text name;
  ValueId value;
};

enum class NodeRole : std::uint8_t { operation, constant, input, output };

struct Node {
  Text id;    // Set by Model::finish: unique in the model.
  Text name;  // As in the file.
  Text type;
  Text version;  // One of its catalog's versions, such as "opset8" or "1.0".
  NodeRole role = NodeRole::operation;
  Category category = Category::unknown;
  Range<Port> inputs;
  Range<Port> outputs;
  PackedAttributes attributes;   // What the operator computes with. A lowering must read every stored one.
  PackedAttributes annotations;  // Everything else that is known of it. A map is shown as a section of its own.
  Range<GraphId> subgraphs;
  GroupId group;  // The innermost.
};

struct Graph {
  Text name;
  Range<NodeId> nodes;  // In the file's order, which need not be an order in which they can run.
  Range<ValueId> inputs;
  Range<ValueId> outputs;
  PackedAttributes annotations;
};

// A set of nodes that the file itself names, such as a partition.
struct Group {
  Text name;
  Text device;     // Where its nodes run, if the file says.
  GroupId parent;  // Comes before its children.
  PackedAttributes annotations;
};

// The content of a file that is a table, not a graph.
struct Listing {
  Text key;  // Its key in `inspect --json`.
  Text title;
  Range<Text> columns;  // The fields that the table shows; the others are a row's details.
  Range<PackedAttributes> rows;
};

// A file that constants are read from. The first is the model's own.
struct ModelFile {
  Text name;
  std::uint64_t size = 0;
  bool is_missing = false;
};

enum class Severity : std::uint8_t { error, warning, note };

struct Diagnostic {
  Severity severity = Severity::error;
  NodeId node;  // None if it is about the whole model.
  Text message;
};

struct ModelHeader {
  Text format;   // As in `inspect --json`: "tosa".
  Text title;    // For people: "TOSA".
  Text version;  // Of the format.
  Text catalog;  // The family whose catalog defines the operators.
  Text name;
  PackedAttributes metadata;
};

}  // namespace tl
