// Opens, describes and runs a model. This header needs C++17, and includes the others.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tensorloupe/error.h"
#include "tensorloupe/graph.h"
#include "tensorloupe/tensor.h"

namespace tensorloupe {

// Functions throw Error. A model serves one thread at a time.
class __attribute__((visibility("default"))) Model {
 public:
  // Weights are found beside the model; `companions` names those that lie elsewhere.
  static Model open(const std::string& path, const std::vector<std::string>& companions = {}) {
    Failure failure;
    Model model(path, companions, failure);
    throw_if(failure);
    return model;
  }

  Model(Model&& other) noexcept;
  Model& operator=(Model&& other) noexcept;
  ~Model();

  const std::string& format() const;
  const std::string& version() const;
  // The entry graph comes first.
  const std::vector<Graph>& graphs() const;
  const std::vector<Diagnostic>& diagnostics() const;

  // All that `tensorloupe inspect --json` prints, with quantisation and cost.
  std::string json() const {
    Failure failure;
    std::string text = json(failure);
    throw_if(failure);
    return text;
  }

  // The elements as they are stored, so not dequantised.
  Tensor constant(const std::string& name) const {
    Failure failure;
    Tensor tensor = constant(name, failure);
    throw_if(failure);
    return tensor;
  }

  // Takes every input of the entry graph, and gives its outputs in the model's order.
  std::vector<NamedTensor> run(const std::vector<NamedTensor>& inputs) {
    Failure failure;
    std::vector<NamedTensor> outputs = run(inputs, failure);
    throw_if(failure);
    return outputs;
  }

  // A stateful model keeps its state from run to run until this.
  void reset();

 private:
  // The library has its own C++ runtime, so that it links with older compilers. No exception may cross from one
  // runtime to the other: it hands over a Failure, and the caller's side throws.
  struct Problem {
    ErrorKind kind;
    std::string message;
  };
  using Failure = std::optional<Problem>;
  struct State;

  static void throw_if(const Failure& failure) {
    if (failure) throw Error(failure->kind, failure->message);
  }

  Model(const std::string& path, const std::vector<std::string>& companions, Failure& failure);
  std::string json(Failure& failure) const;
  Tensor constant(const std::string& name, Failure& failure) const;
  std::vector<NamedTensor> run(const std::vector<NamedTensor>& inputs, Failure& failure);

  std::unique_ptr<State> state_;
};

}  // namespace tensorloupe
