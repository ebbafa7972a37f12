#include "formats/mslite/lower/control_flow.h"

#include <algorithm>
#include <map>

#include "core/graph_order.h"
#include "formats/mslite/container.h"
#include "formats/mslite/lower/old_control_flow.h"
#include "formats/mslite/lower/primitives.h"
#include "formats/mslite/lower/tensor_lists.h"
#include "program/composite/arrange.h"

namespace tl::mslite {
namespace {

// Of calls that return. Each level is lowered several times over.
constexpr std::size_t deepest_calls = 8;
constexpr std::int64_t finished = -1;

struct Target {
  GraphId graph;
  Vars arguments;
};

struct Closure {
  Var choice;  // An int64 scalar: the position of the target that it stands for.
  std::vector<Target> targets;
};

// How a graph ends: with a tail call, or else with its outputs.
struct Ending {
  std::optional<Closure> tail_call;
  NodeId call;
};

// Where the trampoline carries what. Place 0 holds the position of the next graph.
struct Itinerary {
  struct Stop {
    GraphId graph;
    std::size_t first_argument = 0;
  };
  std::vector<Stop> stops;
  std::map<GraphId, std::size_t> positions;
  std::vector<TensorType> types{{DType::int64, Shape{}}};
  std::vector<GraphId> last_graphs;
  std::vector<TensorType> result_types;  // Their places follow those of `types`.
};

bool is_control(const Model& model, NodeId node) {
  return model[model[node].version] == current_generation &&
         std::ranges::contains(control_primitives, model[model[node].type]);
}

// Something of that type to carry until the real value is there.
Var placeholder(Builder& b, const TensorType& type) {
  std::vector<IntegerList> sizes{prim::Integers{}};
  for (const std::int64_t size : type.shape.value_or(Shape{})) {
    // A count that depends on data keeps an unknown size unknown.
    sizes.push_back(size == unknown_dim ? IntegerList(b.sizes_of(b.emit(prim::NonZero{}, {b.list({0})}), {1}))
                                        : IntegerList({size}));
  }
  return b.full(type.dtype == DType::unknown ? DType::float32 : type.dtype, b.join_lists(sizes), 0);
}

class GraphLowering {
 public:
  GraphLowering(Lowering& lowering, std::vector<GraphId> callers)
      : lowering_(lowering), b_(lowering.builder()), model_(lowering.document().model), callers_(std::move(callers)) {}

  LoweringRules rules() { return primitives_.rules(lowering_); }

  void lower_entry_graph() {
    lowering_.begin(rules());
    const Ending ending = lower_body({0});
    if (!ending.tail_call) return lowering_.end(outputs_of({0}));
    const Itinerary itinerary = scout(*ending.tail_call);
    const Vars results = trampoline(*ending.tail_call, itinerary);
    Vars outputs;
    for (const ValueId output : model_[model_.graphs()[0].outputs]) {
      const std::size_t position = position_among_results(output, ending.call, itinerary);
      outputs.push_back(position < results.size() ? results[position] : lowering_.variable_of(output));
    }
    lowering_.end(outputs);
  }

 private:
  // The model's outputs are those of a graph that ends the run, or of the first call. Past the end for any other.
  std::size_t position_among_results(ValueId output, NodeId call, const Itinerary& itinerary) const {
    for (const GraphId graph : itinerary.last_graphs) {
      const auto outputs = model_[model_[graph].outputs];
      const auto found = std::ranges::find(outputs, output);
      if (found != outputs.end()) return static_cast<std::size_t>(found - outputs.begin());
    }
    const auto ports = model_[model_[call].outputs];
    const auto found = std::ranges::find(ports, output, &Port::value);
    return found == ports.end() ? itinerary.result_types.size() : static_cast<std::size_t>(found - ports.begin());
  }

  Vars outputs_of(GraphId graph) {
    Vars outputs;
    for (const ValueId value : model_[model_[graph].outputs]) outputs.push_back(lowering_.variable_of(value));
    return outputs;
  }

  Ending lower_body(GraphId graph) {
    const GraphOrder order = order_of(model_, graph);
    if (!order.cyclic.empty()) fail_invalid("the subgraph ", model_[model_[graph].name], " has a cycle");
    Ending ending;
    for (const NodeId node : order.sorted) {
      if (!is_control(model_, node)) {
        lowering_.lower_node(node, [this](NodeLowering& n) { primitives_.lower(n); });
      } else if (model_[model_[node].type] == "Call" && !is_tail_call(node, graph)) {
        lowering_.lower_node(node, [&](NodeLowering& n) { lower_returning_call(n, graph); });
      } else {
        read_control_node(node, ending);
      }
    }
    return ending;
  }

  // The flag is on by default, so a call whose results are read counts as returning whatever it says.
  bool is_tail_call(NodeId call, GraphId graph) const {
    if (find_attribute(model_[model_[call].attributes], "is_tail_call")->integer == 0) return false;
    return std::ranges::none_of(model_[model_[graph].nodes], [&](NodeId node) {
      return std::ranges::any_of(model_[model_[node].inputs], [&](const Port& input) {
        return std::ranges::contains(model_[model_[call].outputs], input.value, &Port::value);
      });
    });
  }

  // Closures are no tensors, so these nodes bind no variables.
  void read_control_node(NodeId id, Ending& ending) {
    const Node& node = model_[id];
    const std::string_view type = model_[node.type];
    try {
      if (type == "Call") {
        if (ending.tail_call) fail_invalid("its subgraph has a second tail call");
        ending = {closure_called_by(node), id};
        return;
      }
      if (node.outputs.count != 1) fail_unsupported(type, " on tensors, outside a loop or branch");
      closures_[model_[node.outputs][0].value] = type == "PartialFusion" ? bound_by(node) : picked_by(node);
    } catch (Error& error) {
      error.name_node(model_[node.id]);
      throw;
    }
  }

  Vars variables_of(std::span<const Port> ports) {
    Vars variables;
    for (const Port& port : ports) {
      if (!port.value) fail_invalid("an input is not connected");
      if (closures_.contains(port.value)) fail_unsupported("a closure as the argument of a subgraph");
      variables.push_back(lowering_.variable_of(port.value));
    }
    return variables;
  }

  const Closure& closure_at(const Port& port) const {
    const auto found = closures_.find(port.value);
    if (found == closures_.end()) fail_unsupported("control flow whose closures do not come from PartialFusion");
    return found->second;
  }

  Closure bound_by(const Node& node) {
    if (node.subgraphs.empty()) fail_invalid("its subgraph does not exist");
    return {b_.index(0), {{model_[node.subgraphs][0], variables_of(model_[node.inputs])}}};
  }

  Closure picked_by(const Node& node) {
    const auto inputs = model_[node.inputs];
    if (inputs.size() < 2) fail_invalid("it has no closure to pick");
    Var position = b_.reshape(variables_of(inputs.first(1))[0], prim::Integers{});
    // The closure for true comes first.
    if (model_[node.type] == "Switch") position = b_.unary(prim::UnaryOp::logical_not, position);
    Closure picked;
    Vars choices;
    for (const Port& port : inputs.subspan(1)) {
      const Closure& option = closure_at(port);
      choices.push_back(b_.add(option.choice, picked.targets.size()));
      picked.targets.insert(picked.targets.end(), option.targets.begin(), option.targets.end());
      if (picked.targets.size() > model_.nodes().size()) fail_over_limit("its closures multiply");
    }
    picked.choice = b_.emit(prim::Gather{.bad_index = prim::BadIndex::unpredictable},
                            {stack(b_, choices, 0), b_.convert(position, DType::int64)});
    return picked;
  }

  Closure closure_called_by(const Node& call) {
    const auto inputs = model_[call.inputs];
    if (inputs.empty()) fail_invalid("it has no closure to call");
    Closure closure = closure_at(inputs[0]);
    const Vars further = variables_of(inputs.subspan(1));
    for (auto& [graph, arguments] : closure.targets) {
      arguments.insert(arguments.end(), further.begin(), further.end());
      if (arguments.size() == model_[graph].inputs.count) continue;
      fail_invalid("it gives ", counted(arguments.size(), "argument"), " to the subgraph ", model_[model_[graph].name],
                   ", which has ", counted(model_[graph].inputs.count, "input"));
    }
    return closure;
  }

  void lower_returning_call(NodeLowering& n, GraphId caller) {
    n.ignore({"is_tail_call"});
    if (std::ranges::contains(callers_, caller)) fail_unsupported("recursion other than by tail calls");
    if (callers_.size() == deepest_calls) fail_over_limit("calls are nested more than ", deepest_calls, " deep");
    std::vector<GraphId> callers = callers_;
    callers.push_back(caller);
    const Closure closure = closure_called_by(n.node);
    GraphLowering callee(lowering_, std::move(callers));
    n.set_outputs(callee.trampoline(closure, callee.scout(closure)));
  }

  // Gives `use` the graph's ending while its variables are still bound.
  Vars enter(GraphId graph, std::span<const Var> arguments, const std::function<Vars(const Ending&)>& use) {
    return lowering_.in_scope([&] {
      const auto inputs = model_[model_[graph].inputs];
      for (std::size_t index = 0; index < inputs.size(); ++index) lowering_.bind(inputs[index], arguments[index]);
      closures_.clear();
      primitives_.forget_hidden_values();
      return use(lower_body(graph));
    });
  }

  // Returns whether it learnt the type of a tensor list that was blank so far.
  bool add_stops(const Closure& closure, Itinerary& itinerary) const {
    bool has_learnt = false;
    for (const auto& [graph, arguments] : closure.targets) {
      const auto [entry, is_new] = itinerary.positions.try_emplace(graph, itinerary.stops.size());
      if (is_new) itinerary.stops.push_back({graph, itinerary.types.size()});
      for (std::size_t index = 0; index < arguments.size(); ++index) {
        const TensorType type = b_.type(arguments[index]);
        if (is_new) itinerary.types.push_back(type);
        TensorType& known = itinerary.types[itinerary.stops[entry->second].first_argument + index];
        if (!is_tensor_list(model_, model_[model_[graph].inputs][index]) || !is_blank_form_of(known, type)) continue;
        known = type;
        has_learnt = true;
      }
    }
    return has_learnt;
  }

  // Returns as add_stops does.
  bool visit_all_stops(Itinerary& itinerary) {
    bool has_learnt = false;
    itinerary.last_graphs.clear();
    for (std::size_t position = 0; position < itinerary.stops.size(); ++position) {
      const Itinerary::Stop stop = itinerary.stops[position];
      Vars arguments;
      for (std::size_t index = 0; index < model_[stop.graph].inputs.count; ++index) {
        arguments.push_back(b_.unknown(itinerary.types[stop.first_argument + index]));
      }
      enter(stop.graph, arguments, [&](const Ending& ending) {
        if (ending.tail_call) {
          has_learnt |= add_stops(*ending.tail_call, itinerary);
          return Vars{};
        }
        itinerary.last_graphs.push_back(stop.graph);
        itinerary.result_types.clear();
        for (const Var output : outputs_of(stop.graph)) itinerary.result_types.push_back(b_.type(output));
        return Vars{};
      });
    }
    return has_learnt;
  }

  // A loop needs the types of all that it carries before its body is written. So each graph is first lowered into a
  // program that is thrown away.
  Itinerary scout(const Closure& start) const {
    Itinerary itinerary;
    add_stops(start, itinerary);
    Lowering scratch(Lowering::Trial{}, lowering_);
    GraphLowering scout(scratch, callers_);
    scratch.begin(scout.rules());
    for (bool has_learnt = true; has_learnt;) has_learnt = scout.visit_all_stops(itinerary);
    if (itinerary.last_graphs.empty()) fail_invalid("its subgraphs call one another without end");
    return itinerary;
  }

  Vars state_after_call(const Closure& closure, const Itinerary& itinerary, const Vars& state) {
    const auto go_to = [&](std::size_t choice) {
      const Target& target = closure.targets[choice];
      const std::size_t position = itinerary.positions.at(target.graph);
      Vars next = state;
      next[0] = b_.index(static_cast<std::int64_t>(position));
      std::size_t place = itinerary.stops[position].first_argument;
      for (std::size_t index = 0; index < target.arguments.size(); ++index, ++place) {
        const bool is_list = is_tensor_list(model_, model_[model_[target.graph].inputs][index]);
        next[place] =
            is_list ? tensor_list_as(b_, target.arguments[index], itinerary.types[place]) : target.arguments[index];
      }
      return next;
    };
    return closure.targets.size() == 1 ? go_to(0) : b_.branch(closure.choice, closure.targets.size(), go_to);
  }

  Vars state_after_visit(const Itinerary::Stop& stop, const Itinerary& itinerary, const Vars& state) {
    return enter(stop.graph, std::span(state).subspan(stop.first_argument), [&](const Ending& ending) {
      if (ending.tail_call) return state_after_call(*ending.tail_call, itinerary, state);
      Vars next = state;
      next[0] = b_.index(finished);
      next.resize(itinerary.types.size());
      for (const Var output : outputs_of(stop.graph)) next.push_back(output);
      if (next.size() != state.size()) fail_invalid("the subgraphs that end a call differ in their number of outputs");
      return next;
    });
  }

  Vars trampoline(const Closure& start, const Itinerary& itinerary) {
    Vars blank;
    for (const TensorType& type : itinerary.types) blank.push_back(placeholder(b_, type));
    for (const TensorType& type : itinerary.result_types) blank.push_back(placeholder(b_, type));
    const Vars last = b_.while_loop(
        state_after_call(start, itinerary, blank), [&](const Vars& state) { return Vars{b_.less(finished, state[0])}; },
        [&](const Vars& state) {
          return b_.branch(state[0], itinerary.stops.size(), [&](std::size_t position) {
            return state_after_visit(itinerary.stops[position], itinerary, state);
          });
        });
    return {last.begin() + std::ssize(itinerary.types), last.end()};
  }

  Lowering& lowering_;
  Builder& b_;
  const Model& model_;
  std::vector<GraphId> callers_;
  PrimitiveLowering primitives_;
  std::map<ValueId, Closure> closures_;
};

}  // namespace

void lower_graphs(Lowering& lowering) {
  const Model& model = lowering.document().model;
  GraphLowering graphs(lowering, {});
  if (has_old_control_flow(model)) {
    lower_with_old_control_flow(lowering, graphs.rules());
  } else if (std::ranges::any_of(model[model.graphs()[0].nodes],
                                 [&](NodeId node) { return is_control(model, node); })) {
    graphs.lower_entry_graph();
  } else {
    lowering.lower_model(graphs.rules());
  }
}

}  // namespace tl::mslite
