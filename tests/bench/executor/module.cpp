// The executor behind a few plain functions, so that a page can time it on its own thread, as it times the peers.
#include <emscripten.h>

#include <algorithm>
#include <memory>

#include "analysis/cost.h"
#include "api/inputs.h"
#include "api/open.h"
#include "api/session.h"
#include "formats/lowering.h"
#include "kernels/simd.h"

namespace tl {

struct Subject {
  Subject(const char* path, const char* input_path)
      : document(open_paths({path})),
        inputs(prepare_inputs(document, {{InputFile{.file = file_source(input_path)}}}).tensors) {}

  Document document;
  std::vector<NamedTensor> inputs;
  Session session{document};
  RunResult result;
  std::string text;
};

}  // namespace tl

using tl::Subject;

extern "C" {

EMSCRIPTEN_KEEPALIVE Subject* open_subject(const char* path, const char* input_path) {
  return new Subject(path, input_path);
}

EMSCRIPTEN_KEEPALIVE void close_subject(const Subject* subject) { delete subject; }

// Returns the first output.
EMSCRIPTEN_KEEPALIVE const void* run_subject(Subject* subject) {
  subject->session.run_into(subject->result, subject->inputs);
  return subject->result.outputs.front().tensor.bytes().data();
}

EMSCRIPTEN_KEEPALIVE std::size_t output_size(const Subject* subject) {
  return subject->result.outputs.front().tensor.size();
}

// Lines of tab-separated fields: the memory, and then each node's id, type, least milliseconds and multiply-adds.
EMSCRIPTEN_KEEPALIVE const char* profile_subject(Subject* subject, int runs) {
  using namespace tl;
  const Model& model = subject->document.model;
  std::vector<double> least(model.nodes().size(), HUGE_VAL);
  for (int run = 0; run < runs; ++run) {
    subject->result = subject->session.run(subject->inputs, {.times_nodes = true});
    std::ranges::transform(least, subject->result.node_milliseconds, least.begin(), std::ranges::min);
  }
  const ModelCost cost = cost_of(model, lower_for_shapes(subject->document).program);
  const RunMemory& memory = subject->result.memory;
  subject->text = concat(memory.arena_bytes, "\t", memory.live_bytes, "\t", memory.scratch_bytes);
  for (std::size_t i = 0; i < least.size(); ++i) {
    const Node& node = model.nodes()[i];
    subject->text += concat("\n", model[node.id], "\t", model[node.type], "\t", least[i], "\t",
                            cost.nodes[i].multiply_accumulates.amount);
  }
  return subject->text.c_str();
}

// Twelve independent chains and one factor fill the registers, and nothing touches memory. Returns the multiply-adds.
EMSCRIPTEN_KEEPALIVE int run_peak() {
  using namespace tl::kernels;
  constexpr int chain_count = 12;
  constexpr int steps = 500'000;
  volatile float seed = 0.5F;
  const auto factor = splat<Float4>(static_cast<float>(seed));
  Float4 chains[chain_count];
  for (int i = 0; i < chain_count; ++i) chains[i] = factor + Float4{0, 1, 2, 3} * static_cast<float>(i + 1);
  for (int step = 0; step < steps; ++step) {
    for (Float4& chain : chains) chain = multiply_add(factor, chain, factor);
  }
  for (const Float4& chain : chains) seed = chain[0] + chain[1] + chain[2] + chain[3];
  return steps * chain_count * lanes;
}
}
