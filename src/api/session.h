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

struct RunOptions {
  bool capture = false;    // Keep every intermediate value.
  bool reference = false;  // Use the plain kernels only, and fuse nothing.
  std::uint64_t memory_limit = limits::run_memory_bytes;
  std::uint64_t loop_limit = limits::loop_steps;
  // Called between operations. An exception that it throws ends the run.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress;
};

// Tensors are named by Value::id.
struct RunResult {
  std::vector<NamedTensor> outputs;   // In the model's order.
  std::vector<NamedTensor> captured;  // With `capture`: the other values that nodes computed, in the model's layout.
  double milliseconds = 0;            // Without the time that planning took.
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
  // A stateful model keeps its state from run to run until this.
  void reset();

 private:
  struct Prepared;

  const Document* document_;
  std::unique_ptr<Prepared> prepared_;
};

}  // namespace tl
