#include "analysis/compare/dumps.h"

#include <algorithm>
#include <map>

#include "analysis/compare/dump_names.h"
#include "analysis/compare/judge.h"
#include "analysis/compare/overlay.h"
#include "core/error.h"

namespace tl::compare {
namespace {

// Raw bytes are in the value's own type if their number fits that. A board may also hold a real in half the bytes or
// as a fixed-point byte, and a tool may write an integer dequantised or narrowed.
std::optional<DType> raw_type_of(const Value& value, DType dtype, std::int64_t elements, std::uint64_t bytes) {
  const bool is_scaled = !value.quantization.scales.empty();
  const auto others = is_real(dtype) || is_scaled ? std::array{dtype, DType::float32, DType::float16, DType::int8}
                                                  : std::array{dtype, DType::int64, DType::int32, DType::int8};
  for (const DType type : others) {
    if (element_size(type) > 0 && static_cast<std::uint64_t>(elements) * element_size(type) == bytes) return type;
  }
  return std::nullopt;
}

bool may_hold(const Flow& flow, const Dump& dump, ValueId value) {
  const std::int64_t elements = flow.size_of(value);
  if (elements < 0) {
    Shape known = flow.model.type_of(value).shape.value_or(Shape{});
    std::erase(known, unknown_dim);
    const auto least = static_cast<std::uint64_t>(known_element_count(known).value_or(0));
    return least > 0 && (dump.elements ? static_cast<std::uint64_t>(*dump.elements) : dump.bytes) % least == 0;
  }
  return dump.elements ? dump.elements == elements
                       : raw_type_of(flow.model[value], flow.model[value].dtype, elements, dump.bytes).has_value();
}

Tensor read_as(const Dump& dump, const Operand& ours) {
  Tensor tensor = dump.read();
  if (dump.elements) return tensor;
  const auto size = static_cast<std::int64_t>(ours.tensor.size());
  const auto dtype = raw_type_of(ours.model[ours.value], ours.tensor.dtype(), size, dump.bytes);
  if (!dtype) return tensor;
  return {*dtype, {size}, Bytes(tensor.bytes().begin(), tensor.bytes().end())};
}

// The overlay takes the dump as its A, so that places count through the model's own layout.
ValuePair held_against(const Dump& dump, const Operand& ours, const Tolerances& tolerances) {
  const Tensor theirs = read_as(dump, ours);
  ValuePair pair{.a = ours.value,
                 .b = ours.value,
                 .shape_a = ours.tensor.shape(),
                 .shape_b = theirs.shape(),
                 .outcome = Outcome::diverges,
                 .file = dump.name};
  if (theirs.size() != ours.tensor.size()) return pair;
  // Integers are compared as they are stored, since that is what a board's debugger shows.
  const bool are_whole = !is_real(theirs.dtype()) && !is_real(ours.tensor.dtype());
  const Operand stored{ours.model, are_whole ? ValueId{} : ours.value, ours.tensor};
  const Operand dumped{ours.model, is_real(ours.tensor.dtype()) ? ours.value : ValueId{}, theirs};
  const Overlay overlay(dumped, stored);
  pair.total = Overlay(stored, dumped).agreement();
  pair.total->largest_at = overlay.agreement().largest_at;
  pair.is_transposed = overlay.move() != ChannelMove::none;
  pair.is_fitted = overlay.is_fitted();

  const double rounding = std::max(rounding_of(theirs.dtype()), rounding_of(ours.tensor.dtype()));
  const Allowance allowance = are_whole ? Allowance{tolerances.absolute, tolerances.relative.value_or(0)}
                                        : allowance_for_reals(rounding, tolerances);
  // Our real may lie anywhere in the step that an integer stands for, and a fitted step is not exact.
  const double steps = overlay.is_fitted() ? 0.9 : (is_real(ours.tensor.dtype()) ? 0.5 : 0);
  pair.mismatch = overlay.first_mismatch({allowance.largest_error_at(pair.total->peak) + steps * overlay.step()});
  if (pair.mismatch) {
    std::swap(pair.mismatch->expected, pair.mismatch->found);
  } else {
    pair.outcome = pair.total->largest_error == 0 ? Outcome::equal : Outcome::close;
  }
  return pair;
}

std::string dump_summary_of(const Model& model, const ValuePair& pair) {
  const std::string lead = concat("First difference: ", model[model[pair.a].id], " (", pair.file, ")");
  if (!pair.mismatch) {
    return concat(lead, ": the model has ", shape_text(pair.shape_a), ", which the file's ", shape_text(pair.shape_b),
                  " does not fit.");
  }
  const Mismatch& mismatch = *pair.mismatch;
  return concat(lead, " at [", join(mismatch.index, ", "), "]: the run has ", brief_text(mismatch.expected),
                " and the dump ", brief_text(mismatch.found), ". Out of tolerance: ", grouped_text(mismatch.count),
                " of ", counted(static_cast<std::uint64_t>(element_count(pair.shape_a)), "element"), ".");
}

// A difference that follows from another is marked so, which leaves those that start one.
void mark_inherited(const Flow& flow, ValueDiff& diff) {
  std::vector<bool> is_off(flow.model.values().size());
  std::vector<bool> is_dumped(is_off.size());
  for (const ValuePair& pair : diff.pairs) {
    is_dumped[pair.a.index] = true;
    if (pair.outcome == Outcome::diverges) is_off[pair.a.index] = true;
  }
  std::vector<bool> reads_errors(flow.model.nodes().size());
  for (const NodeId node : flow.order()) {
    reads_errors[node.index] =
        std::ranges::any_of(flow.live_inputs_of(node), [&](ValueId input) { return is_off[input.index]; });
    for (const Port& port : flow.model[flow.model[node].outputs]) {
      if (port.value && !is_dumped[port.value.index]) is_off[port.value.index] = reads_errors[node.index];
    }
  }
  for (ValuePair& pair : diff.pairs) {
    if (pair.outcome == Outcome::diverges && pair.nodes.a && reads_errors[pair.nodes.a.index])
      pair.outcome = Outcome::inherited;
  }
}

}  // namespace

std::vector<ValueId> place_dumps(const Flow& flow, std::span<const Dump> dumps) {
  const DumpNames names(flow);
  std::vector<ValueId> places;
  places.reserve(dumps.size());
  std::vector<bool> is_guessed;
  std::vector<bool> has_named_dump(flow.model.values().size());
  for (const Dump& dump : dumps) {
    const std::vector<DumpNames::Guess> guesses = names.guesses_for(dump.name);
    // A file that bears a value's very name is its dump, and a size that does not fit is then a finding.
    const bool is_named = !guesses.empty() && guesses[0].is_whole;
    const auto fitting = std::ranges::find_if(guesses, [&](const DumpNames::Guess& guess) {
      return guess.is_whole == is_named && may_hold(flow, dump, guess.value);
    });
    places.push_back(fitting != guesses.end() ? fitting->value : (is_named ? guesses[0].value : ValueId{}));
    is_guessed.push_back(!is_named);
    if (is_named && places.back()) has_named_dump[places.back().index] = true;
  }
  // Beside conv.npy, conv/product.npy is some other tensor.
  for (std::size_t index = 0; index < places.size(); ++index) {
    if (is_guessed[index] && places[index] && has_named_dump[places[index].index]) places[index] = {};
  }
  return places;
}

ValueDiff dump_diff(const Flow& flow, const Runner& runner, std::span<const Dump> dumps,
                    std::span<const ValueId> places, const Tolerances& tolerances) {
  std::multimap<ValueId, std::size_t> by_value;
  for (std::size_t index = 0; index < dumps.size(); ++index) by_value.emplace(places[index], index);
  ValueDiff diff;
  std::vector<bool> is_read(dumps.size());
  const auto check = [&](ValueId value, const Tensor& tensor) {
    const auto [first, end] = by_value.equal_range(value);
    const NodeId node = flow.producer_of(value);
    if (first == end && flow.is_live(value)) diff.lone_a.push_back({value, node});
    for (auto entry = first; entry != end; ++entry) {
      diff.pairs.push_back(held_against(dumps[entry->second], {flow.model, value, tensor}, tolerances));
      diff.pairs.back().nodes = {node, node};
      is_read[entry->second] = true;
    }
  };
  runner.observe(check, {});
  for (std::size_t index = 0; index < dumps.size(); ++index) {
    if (!is_read[index]) diff.lone_files.push_back(dumps[index].name);
  }
  if (diff.pairs.empty()) {
    const Model& model = flow.model;
    fail_usage("none of the ", counted(dumps.size(), "dump"),
               " has the name and size of a value that the model computes",
               diff.lone_a.empty() ? "" : concat(", such as ", model[model[diff.lone_a.back().value].id]));
  }
  std::ranges::stable_sort(diff.pairs, {}, [&](const ValuePair& pair) { return flow.position_of(pair.a); });
  mark_inherited(flow, diff);

  const auto first = std::ranges::find(diff.pairs, Outcome::diverges, &ValuePair::outcome);
  if (first == diff.pairs.end()) {
    diff.summary = concat("No difference in ", counted(diff.pairs.size(), "dump"), ".");
    return diff;
  }
  diff.first_pair = static_cast<std::uint32_t>(first - diff.pairs.begin());
  diff.first_divergence = first->nodes.a;
  diff.summary = dump_summary_of(flow.model, *first);
  return diff;
}

}  // namespace tl::compare
