// What a repeated run asks of the allocator, and how tightly its values are placed.
#include <cstdlib>

#include "api/inputs.h"
#include "api/open.h"
#include "api/session.h"
#include "support/testing.h"

namespace {
// The allocator is the process's own, so its count is too.
std::size_t allocation_count = 0;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
}  // namespace

#if __has_feature(address_sanitizer)
// The sanitizer calls this, and keeps its checks of `new` and `delete`.
extern "C" void __sanitizer_malloc_hook(const volatile void* /*block*/, std::size_t /*size*/) {  // NOLINT
  ++allocation_count;
}
#else
void* operator new(std::size_t size) {
  ++allocation_count;
  if (void* block = std::malloc(std::max<std::size_t>(size, 1))) return block;
  throw std::bad_alloc();
}
void operator delete(void* block) noexcept { std::free(block); }
#endif

namespace tl {
namespace {

void check_repeated_run(const Document& document) {
  const std::vector<NamedTensor> inputs = prepare_inputs(document, {}).tensors;
  Session session(document);
  RunResult result;
  const std::size_t at_start = allocation_count;
  session.run_into(result, inputs);
  const Tensor first = result.outputs.at(0).tensor;
  std::ranges::fill(result.outputs[0].tensor.bytes(), std::byte{1});

  const std::size_t after_first = allocation_count;
  session.run_into(result, inputs);
  const std::size_t in_second = allocation_count - after_first;
  CHECK(after_first > at_start);
  CHECK(in_second == 0);
  CHECK(result.outputs.at(0).tensor == first);
  CHECK(static_cast<double>(result.memory.arena_bytes) <= 1.2 * static_cast<double>(result.memory.live_bytes));
}

TEST_CASE("a repeated run allocates nothing, and its arena is near the peak of its live values") {
  for (const std::string ending : {"tosa", "ms", "xml", "xmodel"}) {
    INFO(ending);
    check_repeated_run(open_paths({"web/samples/digits." + ending}));
  }
}

TEST_CASE("nor does one of an int8 network with a dense layer and a softmax") {
  if (const Source file = testing::corpus_file("tflite/mlperf_kws_int8.tflite"))
    check_repeated_run(open_files({file}).document);
}

TEST_CASE("a run into an earlier result follows a change of its inputs and options") {
  const Document document = open_paths({"web/samples/digits.tosa"});
  std::vector<NamedTensor> inputs = prepare_inputs(document, {}).tensors;
  Session session(document);
  RunResult result;
  session.run_into(result, inputs);
  inputs = {{inputs[0].name, Tensor(inputs[0].tensor.dtype(), inputs[0].tensor.shape())}};
  session.run_into(result, inputs);
  CHECK(result.outputs.at(0).tensor == Session(document).run(inputs).outputs.at(0).tensor);
  session.run_into(result, inputs, {.capture = true});
  CHECK_FALSE(result.captured.empty());
  CHECK_FAILS(session.run_into(result, {}, {.capture = true}), "usage", "is missing");
}

}  // namespace
}  // namespace tl
