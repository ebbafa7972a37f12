#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>
#include <utility>

#include "runtime/ops/arrange.h"
#include "runtime/ops/ops.h"
#include "runtime/ops/ranking.h"

namespace tl::runtime {
namespace {

using prim::Integers;

constexpr double impossible = -std::numeric_limits<double>::infinity();

std::size_t dim(const Tensor& x, std::size_t axis) { return static_cast<std::size_t>(x.shape()[axis]); }

std::size_t below(Integer value, std::size_t end, std::string_view what) {
  if (value < 0 || std::cmp_greater_equal(value, end)) fail_unpredictable(what, " is ", value, ", not below ", end);
  return static_cast<std::size_t>(value);
}

// Keys that compare as the elements do.
Integers keys_of(const Tensor& x) {
  Integers keys(x.size());
  read_ranks(x, 0, true, prim::NanMode::propagate, keys);
  return keys;
}

Tensor vector_of(const Integers& values) { return Tensor::of_integers(DType::int64, {std::ssize(values)}, values); }

double log_of_sum(double a, double b) {
  return std::max(a, b) == impossible ? impossible : std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

// The labels of one sequence, with a blank before, between and after them.
std::vector<std::size_t> ctc_states(const prim::CtcLoss& loss, const Call& call, std::size_t sequence) {
  const std::size_t classes = dim(call[0], 2);
  const std::size_t blank = below(call[4].integer_at(0), classes, "the blank");
  const std::size_t room = dim(call[2], 1);
  const std::size_t length = below(call[3].integer_at(sequence), room + 1, "a number of labels");
  std::vector<std::size_t> states{blank};
  std::set<std::size_t> seen;
  for (std::size_t i = 0; i < length; ++i) {
    const std::size_t label = below(call[2].integer_at(sequence * room + i), classes, "a label");
    if (loss.unique_labels && !seen.insert(label).second) continue;
    if (loss.collapse_labels && states.size() > 1 && states[states.size() - 2] == label) continue;
    states.insert(states.end(), {label, blank});
  }
  return states;
}

}  // namespace

Tensors evaluate(const prim::CtcGreedyDecode& decode, const Call& call) {
  const std::size_t steps = dim(call[0], 1);
  Tensor classes = zeros(call.results[0]);
  Tensor counts = zeros(call.results[1]);
  std::ranges::fill(classes.elements<Integer>(), -1);
  Integers keys(steps == 0 ? 0 : dim(call[0], 2));
  for (std::size_t sequence = 0; sequence < counts.size(); ++sequence) {
    const std::size_t length = below(call[1].integer_at(sequence), steps + 1, "a length");
    std::size_t count = 0;
    Integer previous = -1;
    for (std::size_t step = 0; step < length; ++step) {
      read_ranks(call[0], (sequence * steps + step) * keys.size(), true, prim::NanMode::ignore, keys);
      const Integer best = std::ranges::max_element(keys) - keys.begin();
      const bool is_repeat = std::exchange(previous, best) == best && decode.merge_repeated;
      if (best != call[2].integer_at(0) && !is_repeat) classes.set_integer(sequence * steps + count++, best);
    }
    counts.set_integer(sequence, static_cast<Integer>(count));
  }
  return tensors_of(std::move(classes), std::move(counts));
}

// The forward algorithm, on logarithms.
Tensor evaluate(const prim::CtcLoss& loss, const Call& call) {
  const std::size_t steps = dim(call[0], 1);
  Tensor result = zeros(call.type());
  std::vector<double> logits(steps == 0 ? 0 : dim(call[0], 2));
  for (std::size_t sequence = 0; sequence < result.size(); ++sequence) {
    const std::vector<std::size_t> states = ctc_states(loss, call, sequence);
    const std::size_t length = below(call[1].integer_at(sequence), steps + 1, "a length");
    std::vector<double> reach(states.size(), impossible);
    reach.front() = 0;
    for (std::size_t step = 0; step < length; ++step) {
      read_elements(call[0], (sequence * steps + step) * logits.size(), logits);
      const double total = std::accumulate(logits.begin(), logits.end(), impossible, log_of_sum);
      for (std::size_t state = states.size(); state-- > 0;) {
        const bool is_label = state % 2 == 1;
        double ways = !is_label || loss.merge_repeated ? reach[state] : impossible;
        if (state > 0) ways = log_of_sum(ways, reach[state - 1]);
        if (is_label && state > 1 && (!loss.merge_repeated || states[state] != states[state - 2])) {
          ways = log_of_sum(ways, reach[state - 2]);
        }
        reach[state] = ways + logits[states[state]] - total;
      }
    }
    result.set_real(sequence, -log_of_sum(reach.back(), states.size() > 1 ? reach[states.size() - 2] : impossible));
  }
  return result;
}

Tensor evaluate(const prim::GatherTree&, const Call& call) {
  const std::size_t steps = dim(call[0], 0);
  const std::size_t beams = dim(call[0], 2);
  const std::size_t per_step = dim(call[0], 1) * beams;
  const double end_token = call[3].real_at(0);
  Tensor result = zeros(call.type());
  std::vector<double> tokens(steps);
  for (std::size_t column = 0; column < per_step; ++column) {
    std::ranges::fill(tokens, end_token);
    auto beam = static_cast<Integer>(column % beams);
    const Integer length = std::clamp<Integer>(call[2].integer_at(column / beams), 0, call[0].shape()[0]);
    for (auto step = static_cast<std::size_t>(length); step-- > 0;) {
      const std::size_t place = step * per_step + column / beams * beams + below(beam, beams, "a parent beam");
      tokens[step] = call[0].real_at(place);
      beam = call[1].integer_at(place);
    }
    std::fill(std::ranges::find(tokens, end_token), tokens.end(), end_token);
    for (std::size_t step = 0; step < steps; ++step) result.set_real(step * per_step + column, tokens[step]);
  }
  return result;
}

Tensor evaluate(const prim::SearchSorted& search, const Call& call) {
  const Integers bounds = keys_of(call[0]);
  const Integers values = keys_of(call[1]);
  const auto length = static_cast<std::size_t>(call[0].shape().back());
  const std::size_t per_row =
      call[0].shape().size() == 1 ? values.size() : static_cast<std::size_t>(call.shape().back());
  Tensor result = zeros(call.type());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Dims row = Dims(bounds).subspan(i / per_row * length, length);
    const auto end = std::ranges::partition_point(
        row, [&](Integer bound) { return search.counts_equal ? bound <= values[i] : bound < values[i]; });
    result.set_integer(i, end - row.begin());
  }
  return result;
}

Tensors evaluate(const prim::Unique& unique, const Call& call) {
  const Tensor& x = call[0];
  const auto axis = static_cast<std::size_t>(unique.axis);
  Integers axes(x.shape().size());
  std::iota(axes.begin(), axes.end(), 0);
  std::rotate(axes.begin(), axes.begin() + static_cast<std::ptrdiff_t>(axis),
              axes.begin() + static_cast<std::ptrdiff_t>(axis) + 1);
  const Integers keys = keys_of(transposed(x, axes));
  const std::size_t slices = dim(x, axis);
  const auto slice = [&](Integer index) {
    return Dims(keys).subspan(static_cast<std::size_t>(index) * (keys.size() / slices), keys.size() / slices);
  };
  Integers order(slices);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::ranges::lexicographical_compare, slice);

  // Runs of equal slices in `order`.
  std::vector<Dims> groups;
  for (std::size_t first = 0, end = 0; first < slices; first = end) {
    while (end < slices && std::ranges::equal(slice(order[first]), slice(order[end]))) ++end;
    groups.push_back(Dims(order).subspan(first, end - first));
  }
  if (!unique.sorted) std::ranges::sort(groups, {}, [](Dims group) { return group.front(); });
  Integers firsts;
  Integers counts;
  Integers group_of(slices);
  for (const Dims group : groups) {
    for (const Integer member : group) group_of[static_cast<std::size_t>(member)] = std::ssize(firsts);
    firsts.push_back(group.front());
    counts.push_back(std::ssize(group));
  }
  return tensors_of(picked(x, axis, firsts), vector_of(firsts), vector_of(group_of), vector_of(counts));
}

}  // namespace tl::runtime
