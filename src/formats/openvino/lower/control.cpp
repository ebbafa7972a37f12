// TensorIterator, Loop and If. bodies.h describes their attributes.
#include <algorithm>
#include <array>

#include "formats/openvino/lower/operands.h"
#include "formats/openvino/lower/rules.h"

namespace tl::openvino {
namespace {

std::int64_t field(const Literal& entry, std::string_view name, std::int64_t fallback = -1) {
  const Literal* value = find_attribute(entry.fields, name);
  if (value == nullptr) return fallback;
  if (value->kind != Literal::Kind::integer) fail_invalid("the port map's ", name, " is no whole number");
  return value->integer;
}

// A field that is a position among `count` things.
std::size_t place(const Literal& entry, std::string_view name, std::size_t count) {
  const std::int64_t position = field(entry, name);
  if (position < 0 || position >= static_cast<std::int64_t>(count)) fail_invalid("the port map points at nothing");
  return static_cast<std::size_t>(position);
}

bool has_purpose(const Literal& entry, std::string_view purpose) {
  const Literal* value = find_attribute(entry.fields, "purpose");
  return value != nullptr && value->text == purpose;
}

bool has_axis(const Literal& entry) { return find_attribute(entry.fields, "axis") != nullptr; }

std::span<const Literal> entries(NodeLowering& n, const std::string& name) {
  const Literal* list = n.find(name);
  return list != nullptr ? std::span(list->items) : std::span<const Literal>();
}

Vars lower_body(NodeLowering& n, GraphId body, const Vars& arguments) {
  if (std::ranges::contains(arguments, Var{})) fail_invalid("the port map leaves an input of the body unconnected");
  return n.lowering.lower_graph(body, arguments);
}

void choose_branch(NodeLowering& n) {
  n.ignore({"then_body", "then_input_map", "then_output_map", "else_body", "else_input_map", "else_output_map"});
  n.set_outputs(n.b.branch(n.input(0), 2, [&](std::size_t index) {
    const std::string prefix = index == 1 ? "then_" : "else_";
    const GraphId body = n.graph(prefix + "body");
    Vars arguments(n.model[body].inputs.count);
    for (const Literal& entry : entries(n, prefix + "input_map")) {
      arguments[place(entry, "body_position", arguments.size())] = n.input(place(entry, "position", n.input_count()));
    }
    const Vars results = lower_body(n, body, arguments);
    Vars outputs(n.output_count());
    for (const Literal& entry : entries(n, prefix + "output_map")) {
      outputs[place(entry, "position", outputs.size())] = results[place(entry, "body_position", results.size())];
    }
    if (std::ranges::contains(outputs, Var{})) fail_invalid(prefix, "body does not give every output");
    return outputs;
  }));
}

// An input that is cut into one part for each step.
struct SlicedInput {
  std::size_t parameter = 0;
  Var whole;
  std::int64_t axis = 0;
  std::int64_t part_size = 1;
  bool is_reversed = false;
  Var count;
};

// OpenVINO's own implementations read other bounds and strides in different ways, so only a whole axis is taken.
SlicedInput sliced_input(Builder& b, const Literal& entry, std::size_t parameter, Var whole) {
  const std::int64_t stride = field(entry, "stride", 1);
  SlicedInput input{parameter, whole, b.axis(whole, field(entry, "axis")), field(entry, "part_size", 1), stride < 0};
  const std::int64_t size = b.dims(whole)[static_cast<std::size_t>(input.axis)];
  const std::int64_t near = input.is_reversed ? field(entry, "end", 0) : field(entry, "start", 0);
  const std::int64_t far = field(entry, input.is_reversed ? "start" : "end");
  const bool is_whole = near == 0 && (far == -1 || (size != unknown_dim && far >= size - 1));
  if (!is_whole || input.part_size < 1 || (stride != input.part_size && stride != -input.part_size)) {
    fail_unsupported("an input that is not sliced from end to end, in adjacent parts, is not supported");
  }
  input.count = b.reshape(b.divide(b.sizes_of(whole, {input.axis}), input.part_size), prim::Integers{});
  return input;
}

Var part_at(Builder& b, const SlicedInput& input, Var step) {
  const Var part = input.is_reversed ? b.subtract(b.subtract(input.count, 1), step) : step;
  return b.gather(input.whole, b.add(b.iota(b.index(input.part_size)), b.multiply(part, input.part_size)), input.axis);
}

// The loop that TensorIterator and Loop share. Its results are the carried values, then the scans.
class Iteration {
 public:
  explicit Iteration(NodeLowering& n)
      : n_(n), b_(n.b), body_(n.graph("body")), arguments_(n.model[body_].inputs.count) {
    for (const Literal& entry : entries(n, "input_map")) add_input(entry);
    for (const Literal& edge : entries(n, "back_edges")) {
      const std::size_t parameter = place(edge, "to_position", arguments_.size());
      if (!arguments_[parameter]) fail_invalid("a back edge leads to an input with no first value");
      carry(arguments_[parameter], parameter, place(edge, "from_position", result_values().size()));
    }
    for (const Literal& entry : entries(n, "output_map")) add_output(entry);
  }

  // The steps that the sliced inputs allow, or none.
  Var slice_count() {
    Var count;
    for (const SlicedInput& input : sliced_) count = count ? b_.minimum(count, input.count) : input.count;
    return count;
  }

  // Whether the body's condition is true at every step, given that the first is.
  bool never_breaks() {
    if (!condition_) return true;
    const ValueId value = result_values()[*condition_];
    if (n_.model[value].is_constant) return is_known_true(n_.lowering.variable_of(value));
    const auto parameters = n_.model[n_.model[body_].inputs];
    const auto parameter = static_cast<std::size_t>(std::ranges::find(parameters, value) - parameters.begin());
    const auto is_overwritten = [&](const Carried& carried) {
      return carried.parameter == parameter && carried.result != *condition_;
    };
    return parameter < parameters.size() && arguments_[parameter] && is_known_true(arguments_[parameter]) &&
           std::ranges::none_of(carried_, is_overwritten);
  }

  bool is_known_true(Var x) {
    const std::optional<Tensor> value = b_.known_tensor(x);
    return value && value->size() == 1 && value->integer_at(0) != 0;
  }

  void run_for(Var count) {
    deliver(b_.repeat(
        count, initial_, [&](Var step, const Vars& carried) { return next_of(run_body(step, carried)); }, scans_));
  }

  // A negative count is no bound. The step and the condition are carried in front of the rest.
  void run_while(Var count, Var first_condition) {
    Vars initial{b_.index(0), first_condition};
    initial.insert(initial.end(), initial_.begin(), initial_.end());
    const auto goes_on = [&](const Vars& carried) {
      return Vars{b_.logical_and(carried[1],
                                 b_.binary(prim::BinaryOp::logical_or, b_.less(count, 0), b_.less(carried[0], count)))};
    };
    const auto step = [&](const Vars& carried) {
      const Vars results = run_body(carried[0], std::span(carried).subspan(2));
      Vars next = next_of(results);
      const Var condition =
          condition_ ? b_.convert(b_.reshape(results[*condition_], prim::Integers{}), DType::boolean) : carried[1];
      next.insert(next.begin(), {b_.add(carried[0], 1), condition});
      return next;
    };
    deliver(std::span<const Var>(b_.while_loop(initial, goes_on, step, scans_)).subspan(2));
  }

 private:
  struct Carried {
    std::optional<std::size_t> parameter;  // None for a result that is carried only so that its last value is kept.
    std::size_t result = 0;
  };
  struct Output {
    std::size_t position = 0;
    bool is_scan = false;
    std::size_t index = 0;  // Among the scans, or among the carried values.
  };

  std::span<const ValueId> result_values() const { return n_.model[n_.model[body_].outputs]; }

  void carry(Var initial, std::optional<std::size_t> parameter, std::size_t result) {
    initial_.push_back(initial);
    carried_.push_back({parameter, result});
  }

  void add_input(const Literal& entry) {
    const std::size_t parameter = place(entry, "body_position", arguments_.size());
    if (has_purpose(entry, "current_iteration")) {
      counter_ = parameter;
      return;
    }
    const Var x = n_.input(place(entry, "position", n_.input_count()));
    if (has_axis(entry)) {
      sliced_.push_back(sliced_input(b_, entry, parameter, x));
    } else {
      arguments_[parameter] = x;
    }
  }

  void add_output(const Literal& entry) {
    const std::size_t result = place(entry, "body_position", result_values().size());
    if (has_purpose(entry, "execution_condition")) condition_ = result;
    if (field(entry, "position") < 0) return;
    const std::size_t position = place(entry, "position", n_.output_count());
    TensorType type = stated_type(n_.lowering.document(), result_values()[result]);
    if (has_axis(entry)) {
      const std::int64_t axis = field(entry, "axis");
      if (axis < 0 && !type.shape) throw NotKnown("the rank of a joined output is not known");
      outputs_.push_back({position, true, scans_.size()});
      scans_.push_back(
          {.axis = axis < 0 ? axis + std::ssize(*type.shape) : axis, .reverse = field(entry, "stride", 1) < 0});
      scanned_.push_back(result);
      return;
    }
    const auto index =
        static_cast<std::size_t>(std::ranges::find(carried_, result, &Carried::result) - carried_.begin());
    outputs_.push_back({position, false, index});
    if (index < carried_.size()) return;
    if (!type.shape) throw NotKnown("the rank of an output is not known");
    std::ranges::replace(*type.shape, unknown_dim, 0);
    carry(b_.full(working_type(n_.lowering, type.dtype), *type.shape, 0), std::nullopt, result);
  }

  Vars run_body(Var step, std::span<const Var> carried) {
    Vars arguments = arguments_;
    for (const SlicedInput& input : sliced_) arguments[input.parameter] = part_at(b_, input, step);
    for (std::size_t i = 0; i < carried_.size(); ++i) {
      if (const auto parameter = carried_[i].parameter) arguments[*parameter] = carried[i];
    }
    if (counter_) {
      const TensorType type = stated_type(n_.lowering.document(), n_.model[n_.model[body_].inputs][*counter_]);
      const prim::Integers ones(type.shape ? type.shape->size() : 0, 1);
      arguments[*counter_] =
          b_.convert(b_.reshape(step, ones), type.dtype == DType::unknown ? DType::int64 : type.dtype);
    }
    return lower_body(n_, body_, arguments);
  }

  Vars next_of(const Vars& results) const {
    Vars next;
    for (const Carried& carried : carried_) next.push_back(results[carried.result]);
    for (const std::size_t result : scanned_) next.push_back(results[result]);
    return next;
  }

  void deliver(std::span<const Var> results) {
    for (const Output& output : outputs_)
      n_.set_output(output.position, results[output.index + (output.is_scan ? carried_.size() : 0)]);
  }

  NodeLowering& n_;
  Builder& b_;
  GraphId body_;
  Vars arguments_;  // For each input of the body: its first or only value.
  std::vector<SlicedInput> sliced_;
  std::optional<std::size_t> counter_;
  std::optional<std::size_t> condition_;
  Vars initial_;
  std::vector<Carried> carried_;
  std::vector<prim::Scan> scans_;
  std::vector<std::size_t> scanned_;
  std::vector<Output> outputs_;
};

void iterate_slices(NodeLowering& n) {
  Iteration iteration(n);
  const Var count = iteration.slice_count();
  if (!count) fail_unsupported("a TensorIterator with no sliced input is not supported");
  iteration.run_for(count);
}

void loop(NodeLowering& n) {
  Builder& b = n.b;
  Iteration iteration(n);
  Var count = b.convert(scalar_input(n, 0), DType::int64);
  if (const Var slices = iteration.slice_count()) count = b.select(b.less(count, 0), slices, b.minimum(count, slices));
  const Var condition = b.convert(scalar_input(n, 1), DType::boolean);
  // A plain count lets the sizes of the joined outputs be known.
  if (iteration.is_known_true(b.logical_and(condition, b.less_equal(0, count))) && iteration.never_breaks()) {
    iteration.run_for(count);
  } else {
    iteration.run_while(count, condition);
  }
}

constexpr auto control_operators =
    std::to_array<Rule>({{"If", choose_branch}, {"Loop", loop}, {"TensorIterator", iterate_slices}});

}  // namespace

Rules control_rules() { return control_operators; }

}  // namespace tl::openvino
