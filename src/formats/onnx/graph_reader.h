// GraphProto and FunctionProto, into a Model.
#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "formats/onnx/attributes.h"
#include "formats/onnx/operator_sets.h"
#include "formats/onnx/value_info.h"

namespace tl::onnx {

// The name of the inputs that follow a node's own: the values around it that its subgraphs read.
inline constexpr std::string_view captured_port = "captured";
// The annotation of a node that calls a function, whose body is the node's last subgraph.
inline constexpr std::string_view function_annotation = "function";
// The annotation of a function's body that holds its attributes, with their defaults.
inline constexpr std::string_view parameters_annotation = "attributes";

class GraphReader {
 public:
  GraphReader(Document& document, FileWindow& window, ExternalFiles& files, OperatorSets sets);

  // The first graph is the entry. Functions must be declared before the graphs that call them are read.
  GraphId declare_graph() { return model_.add(Graph{}); }
  GraphId declare_function(Extent message);
  void read_graph(GraphId id, Extent message);
  void read_function(GraphId id, Extent message);

 private:
  struct NodeMessage {
    std::string name;
    std::string type;
    std::string domain;
    std::string overload;
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    std::vector<Extent> attributes;
    Attributes notes;
    std::string fault;
  };

  // The names of one graph.
  struct Scope {
    std::unordered_map<std::string, ValueId> values;
    // What the subgraphs of its node that is being read take from this scope, or from one around it.
    std::vector<ValueId> captured;
    std::unordered_set<std::uint32_t> is_captured;
  };

  ValueId declare(const std::string& name);
  ValueId look_up(const std::string& name);
  void describe(ValueId id, const ValueInfo& info);
  void make_constant(ValueId id, const StoredTensor& tensor);
  void add_initializer(Extent message, bool is_sparse);
  NodeMessage parse_node(Extent message);
  Range<NodeId> add_nodes(const std::vector<Extent>& messages, const std::vector<Extent>& value_infos);
  NodeId add_node(NodeMessage message);
  AttributeContext attribute_context(std::vector<GraphId>& subgraphs);
  Text shared_text(const std::string& text);

  Document& document_;
  Model& model_;
  FileWindow& window_;
  ExternalFiles& files_;
  const OperatorSets model_sets_;
  OperatorSets sets_;  // A function imports its own.
  std::vector<Scope> scopes_;
  std::unordered_map<std::string, GraphId> functions_;
  std::unordered_map<std::string, Text> texts_;
};

}  // namespace tl::onnx
