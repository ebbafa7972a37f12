// One run, and the values inside it.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

#include "analysis/value_summary.h"
#include "api/session.h"

namespace tl {

// The run itself is fused and keeps nothing. Looking inside repeats it, so the session must not run meanwhile.
class InspectedRun {
 public:
  using Progress = std::function<void(std::uint64_t done, std::uint64_t total)>;
  static constexpr std::uint64_t default_budget = 128'000'000;

  // `budget` is for the bytes of the values that are kept.
  InspectedRun(const Document& document, Session& session, std::vector<NamedTensor> inputs,
               const Progress& progress = {}, std::uint64_t budget = default_budget);

  const std::vector<NamedTensor>& inputs() const { return inputs_; }
  const RunResult& result() const { return result_; }

  // For each node. A short run is repeated and averaged, since a browser's clock is coarse.
  std::vector<double> node_milliseconds();
  // Of every value, in the order of the run. The first call keeps as many of the values as fit.
  const std::vector<ValueSummary>& summaries(const Progress& progress = {});

  bool keeps(ValueId value) const;
  // Computed again unless it is kept. It then takes the place of the oldest, and lasts until the next call.
  // Throws `unsupported` for a value inside a branch or a loop.
  const Tensor& value(ValueId value);

 private:
  void keep(ValueId value, Tensor tensor);

  const Document& document_;
  Session& session_;
  std::vector<NamedTensor> inputs_;
  RunResult result_;
  std::vector<ValueSummary> summaries_;
  std::deque<GivenValue> kept_;
  std::uint64_t kept_bytes_ = 0;
  std::uint64_t budget_;
};

}  // namespace tl
