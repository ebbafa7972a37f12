// Apart from exchange.cpp, so that a module that only reads constants links no kernels.
#include <utility>

#include "api/exchange.h"
#include "api/inputs.h"
#include "api/session.h"

namespace tl {

std::vector<NamedTensor> run_on_arrays(const Document& document, Session& session, std::vector<NamedTensor> inputs) {
  std::vector<InputFile> given;
  given.reserve(inputs.size());
  for (auto& [name, tensor] : inputs) given.push_back({.input = std::move(name), .tensor = std::move(tensor)});
  PreparedInputs prepared = prepare_inputs(document, given);
  given.clear();
  if (!prepared.seeded.empty()) fail_usage("no tensor was given for input ", join(prepared.seeded, ", "));

  std::vector<NamedTensor> outputs = session.run(std::move(prepared.tensors)).outputs;
  for (NamedTensor& output : outputs) output.tensor = in_array_type(std::move(output.tensor));
  return outputs;
}

}  // namespace tl
