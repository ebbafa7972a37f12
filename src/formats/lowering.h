// From a Model to a Program. The driver here walks the graphs; a format says what each node means:
//
//   void lower(const Document&, Lowering& driver) const override { driver.lower_model({.lower_node = lower_node}); }
//   void lower_relu(NodeLowering& n) { n.set_output(n.b.unary(prim::UnaryOp::relu, n.input(0))); }
#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/document.h"
#include "program/builder.h"

namespace tl {

class Lowering;

// One node while it is lowered. Throw `invalid` or `unsupported` freely: the driver names the node, and goes on.
class NodeLowering {
 public:
  NodeLowering(Lowering& owner, NodeId node_id);

  Lowering& lowering;
  Builder& b;
  const Model& model;
  const NodeId id;
  const Node& node;

  std::string_view type() const { return model[node.type]; }
  std::string_view version() const { return model[node.version]; }

  // Operands, by position or by port name. A missing one is `invalid`; an optional one is then none.
  std::size_t input_count() const { return node.inputs.count; }
  Var input(std::size_t index);
  Var input(std::string_view port);
  Var optional_input(std::size_t index);
  Var optional_input(std::string_view port);
  Vars inputs();
  Vars inputs(std::string_view port);
  // For what the file says of them, such as quantisation. `invalid` if missing.
  ValueId input_value(std::size_t index) const;
  ValueId output_value(std::size_t index = 0) const;
  TensorType stated_output_type(std::size_t index = 0) const;

  // Every output that the node has must be set. Setting one that it does not have does nothing.
  std::size_t output_count() const { return node.outputs.count; }
  void set_output(Var x) { set_output(0, x); }
  void set_output(std::size_t index, Var x);
  void set_outputs(const Vars& values);
  Var output(std::size_t index = 0) const;  // As set so far, for a step that follows every operator.

  // Attributes, defaults included. Each of these marks the attribute as read; a stored one that nothing read stops a
  // run as unsupported. Without a fallback, a missing one is `invalid`; one of the wrong kind always is.
  const Literal* find(std::string_view name);
  bool has(std::string_view name) const;                       // Does not mark it.
  void ignore(std::initializer_list<std::string_view> names);  // For those that cannot change the result.
  bool boolean(std::string_view name, std::optional<bool> fallback = {});
  // Also the number of a symbol.
  std::int64_t integer(std::string_view name, std::optional<std::int64_t> fallback = {});
  double real(std::string_view name, std::optional<double> fallback = {});
  // A string, or the name of a symbol.
  std::string text(std::string_view name, std::optional<std::string_view> fallback = {});
  // A single value is a list of one, and a missing list is empty.
  prim::Integers integers(std::string_view name);
  std::vector<double> reals(std::string_view name);
  std::vector<std::string> texts(std::string_view name);
  // `invalid` unless it has `count` entries.
  prim::Integers integers(std::string_view name, std::size_t count);
  GraphId graph(std::string_view name);
  // For an operator of an old schema that is lowered as its successor. None of the new ones counts as read.
  void replace_attributes(Attributes attributes);

  // n.choice<PadMode>("mode", {{"reflect", PadMode::reflect}, ...}). Case is ignored; another value is unsupported.
  template <class T>
  T choice(std::string_view name, std::initializer_list<std::pair<std::string_view, T>> options,
           std::optional<std::string_view> fallback = {}) {
    const std::string value = text(name, fallback);
    for (const auto& [spelling, meaning] : options) {
      if (equal_ignoring_case(spelling, value)) return meaning;
    }
    refuse_value(name, value);
  }
  [[noreturn]] void refuse_value(std::string_view name, std::string_view value) const;
  // For an operator that the format cannot run.
  [[noreturn]] void refuse_operator() const;

 private:
  friend class Lowering;
  const Literal* require(std::string_view name, bool has_fallback);
  void require_all_read() const;

  Attributes attributes_;
  std::vector<bool> was_read_;
  Vars outputs_;
};

struct LoweringRules {
  // Called for each node whose role is `operation`, after those that make its inputs.
  std::function<void(NodeLowering&)> lower_node;
  // Whether an output whose stated type or shape is not the inferred one makes the graph invalid. Otherwise a shape
  // that differs is a warning, and the inferred one counts.
  bool stated_types_are_binding = false;
  // Gives the variable for a value that no node made and that is no input, such as a state; or none, for the usual: a
  // lazy constant from Format::read_constant if it is a constant, and `invalid` if not. Asked at each use.
  std::function<Var(ValueId)> lower_free_value;
};

enum class LoweringPurpose : std::uint8_t { shapes, run };

struct LoweringProblem {
  ErrorKind kind = ErrorKind::invalid;
  Severity severity = Severity::error;  // Only errors stop a run.
  NodeId node;
  std::string cause;
};

// A type that the caller gives to an input, in place of the stated one. A value that is no input of the model becomes a
// further input of the Program, which the value's readers take in place of what its node makes.
struct InputType {
  ValueId value;
  TensorType type;
  const Tensor* elements = nullptr;  // If set, the input is lowered as this constant.
};

struct LoweredModel {
  Program program;
  std::vector<LoweringProblem> problems;
};

class Lowering {
 public:
  struct Trial {};

  Lowering(const Document& document, LoweringPurpose purpose, std::span<const InputType> input_types);
  // For shapes alone, into a program that is thrown away. All the trials of one lowering share a limit.
  Lowering(Trial trial, Lowering& parent);
  ~Lowering();

  const Document& document() const;
  LoweringPurpose purpose() const;
  Builder& builder();

  // All that most formats need: begin, lower_nodes of the entry graph, and end with its outputs.
  void lower_model(LoweringRules rules);
  // Writes a subgraph into the current block, as from inside Builder::branch, and returns its outputs. An empty Var
  // among `inputs` is left out of the nodes that read it. What it binds is forgotten afterwards.
  Vars lower_graph(GraphId graph, const Vars& inputs);

  // For a format that drives itself.
  // Makes the entry graph's inputs the Program's.
  void begin(LoweringRules rules);
  // All nodes of the graph, in dependency order.
  void lower_nodes(GraphId graph);
  // Lowers one node with `lower` in place of the rules' function. Errors become problems of that node.
  void lower_node(NodeId node, const std::function<void(NodeLowering&)>& lower);
  Var variable_of(ValueId value);  // Empty only for an input that lower_graph left out.
  void bind(ValueId value, Var x);
  // Runs `write` one level deeper, and then forgets what it bound.
  Vars in_scope(const std::function<Vars()>& write);
  // One for each output of the entry graph.
  void end(Vars results);

  LoweredModel finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// As the file has it, whatever shape inference has added to the model since.
TensorType stated_type(const Document& document, ValueId value);

// For shapes and cost: reads no weights, and throws nothing that is the file's fault. A node that cannot be lowered
// leaves its outputs as the file states them.
LoweredModel lower_for_shapes(const Document& document, std::span<const InputType> input_types = {});

// Throws the first problem that is not `unsupported`, or else one error that lists all that is.
Program lower_for_run(const Document& document, std::span<const InputType> input_types);

}  // namespace tl
