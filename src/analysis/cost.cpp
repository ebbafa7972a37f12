#include "analysis/cost.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "core/graph_order.h"
#include "core/text.h"

namespace tl {
namespace {

constexpr Figure unknown_figure{.is_complete = false};

void add(Figure& sum, Figure part) {
  const bool overflows = __builtin_add_overflow(sum.amount, part.amount, &sum.amount);
  if (overflows) sum.amount = std::numeric_limits<std::uint64_t>::max();
  sum.is_complete = sum.is_complete && part.is_complete && !overflows;
}

Figure product(Figure a, Figure b) {
  Figure result;
  if (!a.is_complete || !b.is_complete || __builtin_mul_overflow(a.amount, b.amount, &result.amount))
    return unknown_figure;
  return result;
}

Figure elements_of(Dims dims) {
  const auto count = known_element_count(dims);
  return count ? Figure{static_cast<std::uint64_t>(*count)} : unknown_figure;
}

Figure elements_of(const Model& model, const Value& value) {
  return value.has_rank ? elements_of(model[value.shape]) : unknown_figure;
}

Figure bytes_of(const Model& model, const Value& value) {
  const Figure bits = product(elements_of(model, value), {static_cast<std::uint64_t>(bits_of(value.dtype))});
  return bits_of(value.dtype) == 0 ? unknown_figure : Figure{(bits.amount + 7) / 8, bits.is_complete};
}

// Nothing for an instruction that is neither a convolution nor a matrix product.
std::optional<Figure> multiply_accumulates_of(const Program& program, const Instruction& instruction) {
  const auto* matmul = std::get_if<prim::MatMul>(&instruction.primitive);
  const bool is_transposed = std::holds_alternative<prim::ConvTranspose>(instruction.primitive);
  if (matmul == nullptr && !is_transposed && !std::holds_alternative<prim::Conv>(instruction.primitive))
    return std::nullopt;
  const auto& image = program[is_transposed ? instruction.inputs[0] : instruction.outputs[0]].type.shape;
  const auto& weights = program[instruction.inputs[1]].type.shape;
  if (!image || !weights) return unknown_figure;
  if (matmul != nullptr)
    return product(elements_of(*image), elements_of(Dims(*weights).last(matmul->transpose_b ? 1 : 2).first(1)));
  // Each pixel meets every weight once.
  return product(elements_of(Dims(*image).first(image->size() - 1)), elements_of(*weights));
}

void count_arithmetic(const Model& model, const Program& program, std::vector<Cost>& costs) {
  std::vector<bool> is_lowered(costs.size());
  for (const Block& block : program.blocks) {
    for (const Instruction& instruction : block.instructions) {
      const auto count = instruction.node ? multiply_accumulates_of(program, instruction) : std::nullopt;
      if (!count) continue;
      add(costs[instruction.node.index].multiply_accumulates, *count);
      is_lowered[instruction.node.index] = true;
    }
  }
  constexpr std::array dense{Category::convolution, Category::matrix, Category::recurrent, Category::attention};
  for (std::size_t index = 0; index < costs.size(); ++index) {
    if (!is_lowered[index] && std::ranges::contains(dense, model.nodes()[index].category)) {
      costs[index].multiply_accumulates = unknown_figure;
    }
  }
}

// Follows the values of each graph: which are weights and whose they are, and how long the others live.
class ValueCounter {
 public:
  ValueCounter(const Model& model, std::vector<Cost>& costs)
      : model_(model), costs_(costs), facts_(model.values().size()) {
    for (std::size_t index = 0; index < facts_.size(); ++index)
      facts_[index].is_weight = model.values()[index].is_constant;
  }

  void count(GraphId graph) {
    GraphOrder order = order_of(model_, graph);
    order.sorted.append_range(order.cyclic);
    find_weights(order.sorted);
    count_weights(order.sorted);
    count_activations(model_[graph], order.sorted);
  }

 private:
  struct Facts {
    bool is_weight = false;  // A constant, or computed from constants alone.
    bool is_counted = false;
    bool is_live = false;
    NodeId user;             // Of a weight: the first node that computes with it.
    std::uint32_t uses = 0;  // Of an activation: those still to come.
  };

  template <class Visit>
  void for_each(Range<Port> ports, Visit visit) {
    for (const Port& port : model_[ports]) {
      if (port.value) visit(port.value, facts_[port.value.index]);
    }
  }

  void find_weights(const std::vector<NodeId>& nodes) {
    for (const NodeId id : nodes) {
      const Node& node = model_[id];
      bool is_static = !node.inputs.empty() && node.category != Category::state && node.category != Category::random;
      for_each(node.inputs, [&](ValueId, const Facts& input) { is_static = is_static && input.is_weight; });
      if (is_static) for_each(node.outputs, [](ValueId, Facts& output) { output.is_weight = true; });
    }
  }

  void count_weights(const std::vector<NodeId>& nodes) {
    // Backwards, so that a node that only prepares a weight hands it on to that weight's user.
    for (auto id = nodes.rbegin(); id != nodes.rend(); ++id) {
      NodeId user = *id;
      for_each(model_[*id].outputs, [&](ValueId, const Facts& output) {
        if (output.is_weight && output.user) user = output.user;
      });
      for_each(model_[*id].inputs, [&](ValueId, Facts& input) { input.user = user; });
    }
    for (const NodeId id : nodes) {
      const auto count_once = [&](ValueId value, Facts& facts) {
        if (!model_[value].is_constant || std::exchange(facts.is_counted, true)) return;
        Cost& cost = costs_[(facts.user ? facts.user : id).index];
        add(cost.parameters, elements_of(model_, model_[value]));
        add(cost.weight_bytes, {model_[value].constant.length});
      };
      for_each(model_[id].inputs, count_once);
      for_each(model_[id].outputs, count_once);
    }
  }

  void count_activations(const Graph& graph, const std::vector<NodeId>& nodes) {
    std::uint64_t live_bytes = 0;
    std::uint32_t live_unknowns = 0;
    const auto set_live = [&](ValueId value, bool is_live) {
      Facts& facts = facts_[value.index];
      if (facts.is_weight || std::exchange(facts.is_live, is_live) == is_live) return;
      const Figure size = bytes_of(model_, model_[value]);
      live_bytes = is_live ? live_bytes + size.amount : live_bytes - size.amount;
      if (!size.is_complete) live_unknowns = is_live ? live_unknowns + 1 : live_unknowns - 1;
    };
    const auto free_if_dead = [&](ValueId value, const Facts& facts) {
      if (facts.uses == 0) set_live(value, false);
    };

    for (const ValueId value : values_of(model_, graph)) {
      facts_[value.index].uses = 0;
      facts_[value.index].is_live = false;
    }
    for (const NodeId id : nodes) for_each(model_[id].inputs, [](ValueId, Facts& input) { ++input.uses; });
    for (const ValueId value : model_[graph.outputs]) {
      if (value) ++facts_[value.index].uses;
    }
    for (const ValueId value : model_[graph.inputs]) {
      if (value && facts_[value.index].uses > 0) set_live(value, true);
    }
    for (const NodeId id : nodes) {
      const Node& node = model_[id];
      for_each(node.outputs, [&](ValueId value, Facts&) { set_live(value, true); });
      if (node.role == NodeRole::operation) costs_[id.index].activation_bytes = {live_bytes, live_unknowns == 0};
      for_each(node.inputs, [](ValueId, Facts& input) { --input.uses; });
      for_each(node.inputs, free_if_dead);
      for_each(node.outputs, free_if_dead);
    }
  }

  const Model& model_;
  std::vector<Cost>& costs_;
  std::vector<Facts> facts_;
};

}  // namespace

std::string CostColumn::text_of(const Cost& cost) const {
  const auto [amount, is_complete] = cost.*figure;
  if (!is_complete && amount == 0) return "unknown";
  return concat(is_complete ? "" : "at least ", is_bytes ? byte_size_text(amount) : grouped_text(amount));
}

ModelCost cost_of(const Model& model, const Program& program) {
  ModelCost cost{.nodes = std::vector<Cost>(model.nodes().size())};
  count_arithmetic(model, program, cost.nodes);
  ValueCounter counter(model, cost.nodes);
  for (GraphId graph{0}; graph.index < model.graphs().size(); ++graph.index) counter.count(graph);

  Figure& peak = cost.total.activation_bytes;
  for (const Cost& node : cost.nodes) {
    add(cost.total.parameters, node.parameters);
    add(cost.total.weight_bytes, node.weight_bytes);
    add(cost.total.multiply_accumulates, node.multiply_accumulates);
    peak = {std::max(peak.amount, node.activation_bytes.amount), peak.is_complete && node.activation_bytes.is_complete};
  }
  return cost;
}

}  // namespace tl
