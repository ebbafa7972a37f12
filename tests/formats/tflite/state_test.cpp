// What the differential tests cannot show: several runs of one session.
#include "api/session.h"
#include "formats/flatbuffer/buffer.h"
#include "formats/tflite/tflite_format.h"
#include "support/testing.h"

namespace tl::testing {
namespace {

// Both models add each input to a total, and give that.
void check_totals(std::string_view json, double start) {
  const Source file = memory_source("model.tflite", flatbuffer::Buffer::parse_json("tflite", json).release());
  const Document document = decode_document(tflite_format(), file);
  Session session(document);
  const auto add = [&](double x) {
    return session.run({{"x", Tensor::of_reals(DType::float32, {1, 1}, {x})}}, {}).outputs.at(0).tensor.real_at(0);
  };
  CHECK(add(3) == start + 3);
  CHECK(add(5) == start + 8);
  session.reset();
  CHECK(add(4) == start + 4);
}

TEST_CASE("tflite: a variable is initialised once, and again after a reset") {
  check_totals(R"({
    version: 3,
    operator_codes: [{builtin_code: CALL_ONCE}, {builtin_code: VAR_HANDLE}, {builtin_code: READ_VARIABLE},
                     {builtin_code: ADD}, {builtin_code: ASSIGN_VARIABLE}],
    buffers: [{}, {data: [0, 0, 128, 63]}],
    subgraphs: [
      {tensors: [{name: "x", shape: [1, 1]}, {type: RESOURCE}, {shape: [1, 1]}, {shape: [1, 1]}],
       inputs: [0], outputs: [3],
       operators: [{opcode_index: 0, builtin_options_type: CallOnceOptions, builtin_options: {init_subgraph_index: 1}},
                   {opcode_index: 1, outputs: [1]}, {opcode_index: 2, inputs: [1], outputs: [2]},
                   {opcode_index: 3, inputs: [0, 2], outputs: [3]}, {opcode_index: 4, inputs: [1, 3]}]},
      {tensors: [{type: RESOURCE}, {shape: [1, 1], buffer: 1}],
       operators: [{opcode_index: 1, outputs: [0]}, {opcode_index: 4, inputs: [0, 1]}]}]
  })",
               1);
}

TEST_CASE("tflite: a recurrent layer keeps its state until a reset") {
  check_totals(R"({
    version: 3,
    operator_codes: [{builtin_code: RNN}],
    buffers: [{}, {data: [0, 0, 128, 63]}, {data: [0, 0, 0, 0]}],
    subgraphs: [
      {tensors: [{name: "x", shape: [1, 1]}, {shape: [1, 1], buffer: 1}, {shape: [1], buffer: 2},
                 {shape: [1, 1], is_variable: true}, {shape: [1, 1]}],
       inputs: [0], outputs: [4], operators: [{inputs: [0, 1, 1, 2, 3], outputs: [4]}]}]
  })",
               0);
}

}  // namespace
}  // namespace tl::testing
