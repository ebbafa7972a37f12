// Runs a model, again and again.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "core/limits.h"
#include "core/tensor.h"
#include "formats/document.h"

namespace tl {

struct GivenValue {
  ValueId value;
  Tensor tensor;  // In the value's own element type and layout.
};

struct RunOptions {
  bool capture = false;    // Keep every intermediate value.
  bool reference = false;  // Use the plain kernels only, and fuse nothing.
  std::uint64_t memory_limit = limits::run_memory_bytes;
  std::uint64_t loop_limit = limits::loop_steps;
  // Called between operations. An exception that it throws ends the run.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress;

  // For a second look at the last run: start from the state that it started from, and change none.
  bool repeats = false;
  // With any of these, the run `repeats` and computes just them, into `captured`. One inside a branch or a loop is left
  // out.
  std::vector<ValueId> wanted;
  // The nodes that read one of these take it in place of what its own node makes, which is still what is captured or
  // observed. So one run can show the error of each layer on its own.
  std::vector<GivenValue> given;
  // Sees, without keeping them, the inputs, the outputs and all that `capture` would keep, in the order of the run.
  std::function<void(ValueId, const Tensor&)> observe;
  bool times_nodes = false;
};

// Of the values that pass from one tuned kernel to the next.
struct RunMemory {
  std::uint64_t arena_bytes = 0;
  std::uint64_t live_bytes = 0;     // The most that they come to at any step.
  std::uint64_t scratch_bytes = 0;  // What the kernels need beside them.
};

// Tensors are named by Value::id.
struct RunResult {
  std::vector<NamedTensor> outputs;   // In the model's order.
  std::vector<NamedTensor> captured;  // With `capture`: the other values that nodes computed, in the model's layout.
  double milliseconds = 0;            // Without the time that planning took.
  // With `times_nodes`, for each node of the model. The time of fused nodes goes to the first of them.
  std::vector<double> node_milliseconds;
  RunMemory memory;
};

// The plan is kept while the inputs' shapes and the options stay the same. The document must outlive the session.
class Session {
 public:
  explicit Session(const Document& document);
  Session(Session&&) noexcept;
  Session& operator=(Session&&) noexcept;
  ~Session();

  // Takes every input of the entry graph, named by Value::id and in the model's own element type.
  RunResult run(std::vector<NamedTensor> inputs, const RunOptions& options = {});
  // The same, into the result of an earlier run. Where every step has a tuned kernel and the inputs are in the
  // model's order, that allocates nothing.
  void run_into(RunResult& result, std::span<const NamedTensor> inputs, const RunOptions& options = {});
  // A stateful model keeps its state from run to run until this.
  void reset();

 private:
  struct Prepared;

  const Document* document_;
  std::unique_ptr<Prepared> prepared_;
};

}  // namespace tl
