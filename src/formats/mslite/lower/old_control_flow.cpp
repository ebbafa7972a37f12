#include "formats/mslite/lower/old_control_flow.h"

#include <algorithm>
#include <map>

#include "core/graph_order.h"
#include "formats/mslite/lower/tensor_lists.h"

namespace tl::mslite {
namespace {

using Ports = std::span<const Port>;

Ports half_of(Ports ports, bool is_first) { return ports.subspan(is_first ? 0 : ports.size() / 2, ports.size() / 2); }

bool is_partial(std::string_view type) { return type == "Partial" || type == "PartialFusion"; }

class RoutingLowering {
 public:
  RoutingLowering(Lowering& lowering, const LoweringRules& rules)
      : lowering_(lowering), b_(lowering.builder()), model_(lowering.document().model), rules_(rules) {
    for (const Node& node : model_.nodes()) {
      const auto inputs = model_[node.inputs];
      const bool is_switch = model_[node.type] == "Switch";
      if (is_switch && inputs.size() > 1) switch_fed_by_[inputs[1].value] = &node;
      if (is_partial(model_[node.type]) && !inputs.empty()) partial_fed_by_[inputs[0].value] = &node;
      if (!is_switch && !is_partial(model_[node.type])) continue;
      for (const Port& port : model_[node.outputs]) (is_switch ? switch_making_ : partial_making_)[port.value] = &node;
    }
  }

  void lower_nodes(GraphId graph) {
    const GraphOrder order = order_of(model_, graph);
    if (!order.cyclic.empty()) fail_invalid("the subgraph ", model_[model_[graph].name], " has a cycle");
    for (const NodeId node : order.sorted) {
      const std::string_view type = model_[model_[node].type];
      if (type == "Merge") {
        lowering_.lower_node(node, [this](NodeLowering& n) { lower_merge(n); });
      } else if (type != "Switch" && !is_partial(type)) {
        lowering_.lower_node(node, rules_.lower_node);
      }
    }
  }

  Vars variables_of(Ports ports) {
    Vars variables;
    for (const Port& port : ports) variables.push_back(lowering_.variable_of(port.value));
    return variables;
  }

 private:
  using NodesByValue = std::map<ValueId, const Node*>;

  static const Node* find(const NodesByValue& nodes, const Port& port) {
    const auto found = nodes.find(port.value);
    return found == nodes.end() ? nullptr : found->second;
  }

  void bind(Ports ports, const Vars& variables) {
    for (std::size_t index = 0; index < ports.size(); ++index) lowering_.bind(ports[index].value, variables[index]);
  }

  // What `wanted` hold once `given` are bound and the subgraph of `partial`, if there is one, has run.
  Vars run(const Node* partial, Ports given, const Vars& arguments, Ports wanted) {
    return lowering_.in_scope([&] {
      bind(given, arguments);
      if (partial != nullptr && !partial->subgraphs.empty()) lower_nodes(model_[partial->subgraphs][0]);
      return variables_of(wanted);
    });
  }

  const Node& checked_switch(const Node* node) const {
    if (node == nullptr) fail_unsupported("a Merge that belongs to no loop or branch");
    if (node->inputs.count < 2 || node->outputs.count != 2 * (node->inputs.count - 1)) {
      fail_invalid("its Switch needs a condition, and two outputs for each other input");
    }
    return *node;
  }

  void lower_merge(NodeLowering& n) {
    if (n.output_count() == 0 || n.input_count() != 2 * n.output_count()) {
      fail_invalid("it needs two inputs for each output");
    }
    const auto comes_back = [&](const Port& port) { return port.value && model_[port.value].is_state; };
    n.set_outputs(std::ranges::any_of(model_[n.node.inputs], comes_back) ? lower_loop(n.node) : lower_branch(n.node));
  }

  // An arm without nodes has no Partial.
  Vars lower_branch(const Node& merge) {
    const Port& first = model_[merge.inputs][0];
    const Node* arm = find(partial_making_, first);
    const bool has_arguments = arm != nullptr && !arm->inputs.empty();
    const Node& choice = checked_switch(find(switch_making_, has_arguments ? model_[arm->inputs][0] : first));
    const Vars inputs = variables_of(model_[choice.inputs]);
    return b_.branch(b_.convert(inputs[0], DType::boolean), 2, [&](std::size_t holds) {
      const Ports results = half_of(model_[merge.inputs], holds == 1);
      return run(find(partial_making_, results[0]), half_of(model_[choice.outputs], holds == 1),
                 {inputs.begin() + 1, inputs.end()}, results);
    });
  }

  Vars lower_loop(const Node& merge) {
    const Ports merged = model_[merge.outputs];
    const Node& choice = checked_switch(find(switch_fed_by_, merged[0]));
    if (!std::ranges::equal(model_[choice.inputs].subspan(1), merged, {}, &Port::value, &Port::value)) {
      fail_unsupported("a loop whose Switch does not take what its Merge gives");
    }
    const Ports holds = model_[choice.inputs].first(1);
    const Ports entering = half_of(model_[choice.outputs], true);
    const auto condition = [&](const Vars& carried) {
      return Vars{b_.convert(run(find(partial_making_, holds[0]), merged, carried, holds)[0], DType::boolean)};
    };
    Vars initial = variables_of(half_of(model_[merge.inputs], true));
    Vars last;
    // The type of a tensor list shows only when the body first sets an entry. The loop is then written again.
    for (bool has_learnt = true; has_learnt;) {
      has_learnt = false;
      std::vector<TensorType> learnt(initial.size());
      last = b_.while_loop(initial, condition, [&](const Vars& carried) {
        Vars next = run(find(partial_fed_by_, entering[0]), entering, carried, half_of(model_[merge.inputs], false));
        for (std::size_t i = 0; i < next.size(); ++i) {
          if (!is_tensor_list(model_, merged[i].value) || !is_blank_form_of(b_.type(carried[i]), b_.type(next[i])))
            continue;
          learnt[i] = b_.type(std::exchange(next[i], carried[i]));
          has_learnt = true;
        }
        return next;
      });
      for (std::size_t i = 0; i < initial.size(); ++i) initial[i] = tensor_list_as(b_, initial[i], learnt[i]);
    }
    bind(half_of(model_[choice.outputs], false), last);
    return last;
  }

  Lowering& lowering_;
  Builder& b_;
  const Model& model_;
  const LoweringRules& rules_;
  NodesByValue switch_fed_by_;
  NodesByValue switch_making_;
  NodesByValue partial_fed_by_;
  NodesByValue partial_making_;
};

}  // namespace

bool has_old_control_flow(const Model& model) {
  return std::ranges::any_of(model.nodes(), [&](const Node& node) { return model[node.type] == "Merge"; });
}

void lower_with_old_control_flow(Lowering& lowering, const LoweringRules& rules) {
  const Model& model = lowering.document().model;
  lowering.begin(rules);
  RoutingLowering(lowering, rules).lower_nodes({0});
  Vars results;
  for (const ValueId output : model[model.graphs()[0].outputs]) results.push_back(lowering.variable_of(output));
  lowering.end(std::move(results));
}

}  // namespace tl::mslite
