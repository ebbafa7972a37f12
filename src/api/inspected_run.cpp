#include "api/inspected_run.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/error.h"
#include "formats/format.h"

namespace tl {
namespace {

constexpr double milliseconds_of_timing = 150;
constexpr int most_timed_runs = 300;
// Limits that a node computes from constants, one for each channel, are no longer than this.
constexpr std::size_t most_operand_elements = 4096;

std::vector<NodeId> producers_in(const Model& model) {
  std::vector<NodeId> producers(model.values().size());
  for (const NodeId node : model[model.graphs()[0].nodes]) {
    for (const Port& port : model[model[node].outputs]) {
      if (port.value) producers[port.value.index] = node;
    }
  }
  return producers;
}

}  // namespace

InspectedRun::InspectedRun(const Document& document, Session& session, std::vector<NamedTensor> inputs,
                           const Progress& progress, std::uint64_t budget)
    : document_(document),
      session_(session),
      inputs_(std::move(inputs)),
      result_(session.run(inputs_, {.progress = progress, .times_nodes = true})),
      budget_(budget) {}

std::vector<double> InspectedRun::node_milliseconds() {
  if (result_.milliseconds > milliseconds_of_timing) return result_.node_milliseconds;
  std::vector<double> times(result_.node_milliseconds.size());
  int runs = 0;
  RunResult again;
  for (double spent = 0; spent < milliseconds_of_timing && runs < most_timed_runs; ++runs) {
    session_.run_into(again, inputs_, {.repeats = true, .times_nodes = true});
    std::ranges::transform(times, again.node_milliseconds, times.begin(), std::plus());
    spent += again.milliseconds;
  }
  for (double& time : times) time /= runs;
  return times;
}

const std::vector<ValueSummary>& InspectedRun::summaries(const Progress& progress) {
  if (!summaries_.empty()) return summaries_;
  const Model& model = document_.model;
  const std::vector<NodeId> producers = producers_in(model);
  std::vector<ValueSummary> summaries;
  std::unordered_map<std::uint32_t, Tensor> operands;
  const ReadOperand read_operand = [&](ValueId value) {
    return model[value].is_constant ? document_.format->read_constant(document_, value) : operands[value.index];
  };
  kept_.clear();
  kept_bytes_ = 0;
  const auto observe = [&](ValueId value, const Tensor& tensor) {
    summaries.push_back(summary_of(model, value, producers[value.index], tensor, read_operand));
    if (tensor.size() <= most_operand_elements) operands[value.index] = tensor;
    if (kept_bytes_ + tensor.bytes().size() <= budget_) keep(value, tensor);
  };
  session_.run(inputs_, {.progress = progress, .repeats = true, .observe = observe});
  return summaries_ = std::move(summaries);
}

bool InspectedRun::keeps(ValueId value) const { return std::ranges::contains(kept_, value, &GivenValue::value); }

const Tensor& InspectedRun::value(ValueId value) {
  if (const auto found = std::ranges::find(kept_, value, &GivenValue::value); found != kept_.end())
    return found->tensor;
  RunResult part = session_.run(inputs_, {.wanted = {value}});
  if (part.captured.empty()) {
    fail_unsupported("a run shows no value here: it lies inside a branch or a loop, or nothing computes it");
  }
  keep(value, std::move(part.captured[0].tensor));
  return kept_.back().tensor;
}

void InspectedRun::keep(ValueId value, Tensor tensor) {
  kept_bytes_ += tensor.bytes().size();
  for (; kept_bytes_ > budget_ && !kept_.empty(); kept_.pop_front()) kept_bytes_ -= kept_.front().tensor.bytes().size();
  kept_.push_back({value, std::move(tensor)});
}

}  // namespace tl
