#include "api/check.h"
#include "api/session.h"
#include "formats/flatbuffer/buffer.h"
#include "formats/tosa/tosa_format.h"
#include "support/testing.h"

namespace tl {
namespace {

constexpr std::string_view v0_80 = "_major: 0, _minor: 80, _patch: 1, _draft: false";
constexpr std::string_view v1_0 = "_major: 1, _minor: 0, _patch: 0, _draft: false";

// In the JSON form, with unquoted keys.
std::string file_of(std::string_view version, std::string_view block) {
  return concat("{version: {", version, "}, regions: [{name: 'main', blocks: [{name: 'main', ", block, "}]}]}");
}

Bytes binary_of(std::string_view schema, std::string_view json) {
  return flatbuffer::Buffer::parse_json(schema, json).release();
}

Document open_text(std::string_view json) { return decode_document(tosa_format(), memory_source("model.json", json)); }
Document open_bytes(Bytes bytes) {
  return decode_document(tosa_format(), memory_source("model.tosa", std::move(bytes)));
}

std::vector<double> constant_of(std::string_view version, std::string_view tensor) {
  const Document document = open_text(
      file_of(version, concat("operators: [{op: CONST, outputs: ['c']}], tensors: [{name: 'c', ", tensor, "}]")));
  return document.format->read_constant(document, ValueId{0}).to_reals();
}

constexpr std::string_view accumulator = R"(
  operators: [{op: IDENTITY, inputs: ['total'], outputs: ['before']}, {op: ADD, inputs: ['before', 'x'], outputs: ['y']},
              {op: IDENTITY, inputs: ['y'], outputs: ['total']}],
  tensors: [{name: 'total', type: FP32, variable: true, data: [0, 0, 128, 63]}, {name: 'before', type: FP32},
            {name: 'x', type: FP32}, {name: 'y', type: FP32}],
  inputs: ['x'], outputs: ['y'])";

TEST_CASE("tosa: elements have the widths of their release") {
  using Reals = std::vector<double>;
  CHECK(constant_of(v1_0, "type: INT4, shape: [2], data: [0xF2]") == Reals{2, -1});
  CHECK(constant_of(v1_0, "type: INT48, data: [254, 255, 255, 255, 255, 255, 0, 0]") == Reals{-2});
  CHECK(constant_of(v1_0, "type: BF16, shape: [2], data: [128, 63, 32, 192, 0, 0, 0, 0]") == Reals{1, -2.5});
  CHECK(constant_of(v0_80, "type: BF16, shape: [2], data: [0, 0, 128, 63, 0, 0, 32, 192]") == Reals{1, -2.5});
  CHECK(constant_of(v0_80, "type: SHAPE, shape: [2], data: [3, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0]") ==
        Reals{3, 4});
  CHECK_FAILS(constant_of(v0_80, "type: BF16, shape: [2], data: [128, 63, 32, 192]"), "invalid", "needs 8 bytes");
}

TEST_CASE("tosa: a variable lasts from run to run, until a reset") {
  for (const auto& [schema, version] : {std::pair{"tosa_1", v1_0}, {"tosa_0_80", v0_80}, {"tosa_0_80_preview", ""}}) {
    const Document document = open_bytes(binary_of(schema, file_of(version, accumulator)));
    Session session(document);
    const auto run = [&] {
      return session.run({{"x", Tensor::of_reals(DType::float32, {}, {10})}}).outputs[0].tensor.real_at(0);
    };
    CHECK(run() == 11);
    CHECK(run() == 21);
    session.reset();
    CHECK(run() == 11);
  }
}

TEST_CASE("tosa: the layout decides, where a draft has the number of a release") {
  const std::string draft = file_of("_major: 1, _minor: 0, _patch: 0", accumulator);
  CHECK_FAILS(open_bytes(binary_of("tosa_0_100_late", draft)), "unsupported", "1.0.0 draft of 2024");
  const Document released = open_bytes(binary_of("tosa_1", draft));
  CHECK(released.model[released.model.nodes()[1].type] == "ADD");
  CHECK_FAILS(open_text(file_of("_major: 2, _minor: 0", accumulator)), "unsupported", "TOSA 2.0.0");
  CHECK_FAILS(open_text("{version: {}, blocks: [{name: 'main', operators: []}]}"), "unsupported", "0.50 or older");
}

TEST_CASE("tosa: an unknown operator, attribute or type spoils only itself") {
  Document document = open_bytes(binary_of("tosa_outline", file_of(v1_0, R"(
    operators: [{op: 200, attribute_type: 200, inputs: ['x'], outputs: ['y']}, {op: 14, inputs: ['x'], outputs: ['z']}],
    tensors: [{name: 'x', type: 7}, {name: 'y', type: 99}, {name: 'z', type: 7}], inputs: ['x'], outputs: ['y', 'z'])")));
  check(document);
  const Model& model = document.model;
  CHECK(model[model.nodes()[0].type] == "OP_200");
  CHECK(model[model.nodes()[1].type] == "TANH");
  CHECK(model.values()[1].dtype == DType::unknown);
  for (const Diagnostic& diagnostic : model.diagnostics()) CHECK(diagnostic.severity != Severity::error);
}

TEST_CASE("tosa: 0.60 has unsigned types, and sums float16 into float32") {
  const Document document = open_text(file_of("", R"(
    operators: [{op: RESCALE, inputs: ['u'], outputs: ['s'], attribute_type: RescaleAttribute,
                 attribute: {input_zp: 200, output_zp: 3, multiplier: [1073741824], shift: [30], scale32: true}},
                {op: CONST, outputs: ['bias']},
                {op: FULLY_CONNECTED, inputs: ['h', 'h', 'bias'], outputs: ['f']}],
    tensors: [{name: 'u', shape: [3], type: UINT8}, {name: 's', shape: [3], type: INT8},
              {name: 'h', shape: [1, 2], type: FP16}, {name: 'f', shape: [1, 1], type: FP32},
              {name: 'bias', shape: [1], type: FP32, data: [0, 0, 128, 63]}],
    inputs: ['u', 'h'], outputs: ['s', 'f'])"));
  const RunResult result = Session(document).run({{"u", Tensor::of_integers(DType::uint8, {3}, {0, 200, 255})},
                                                  {"h", Tensor::of_reals(DType::float16, {1, 2}, {300, 1})}});
  CHECK(result.outputs[0].tensor.to_integers() == std::vector<std::int64_t>{-128, 3, 58});
  CHECK(result.outputs[1].tensor.real_at(0) == 90002);
}

TEST_CASE("tosa: a name that two regions share is no branch") {
  const Document document = open_text(concat("{version: {", v1_0, R"(}, regions: [
    {name: 'main', blocks: [{name: 'main', operators: [{op: COND_IF, attribute_type: CondIfAttribute,
                                                        attribute: {then_graph: 'a', else_graph: 'b'}}]}]},
    {name: 'a', blocks: [{}]}, {name: 'b', blocks: [{}]}, {name: 'b', blocks: [{}]}]})"));
  const Model& model = document.model;
  CHECK(model.nodes()[0].subgraphs.count == 1);
  REQUIRE(model.diagnostics().size() == 1);
  CHECK(model[model.diagnostics()[0].message] == "no single region or block is named b");
}

TEST_CASE("tosa: a file that is cut off says so") {
  const std::string json = file_of(v1_0, accumulator);
  CHECK_FAILS(open_text(json.substr(0, json.size() / 2)), "invalid", "cut off");
  const Bytes whole = binary_of("tosa_1", json);
  // The last bytes may be padding.
  for (std::size_t size = 8; size + 4 < whole.size(); ++size) {
    CHECK_FAILS(open_bytes(Bytes(whole.data(), whole.data() + size)), "invalid", "cut off");
  }
}

TEST_CASE("flatbuffer: no damaged byte leads outside the buffer") {
  const Bytes whole = binary_of("tosa_1", file_of(v1_0, accumulator));
  int refused = 0;
  for (std::size_t place = 0; place < whole.size(); ++place) {
    for (const std::byte change : {std::byte{0x04}, std::byte{0xFF}}) {
      Bytes bytes = whole;
      bytes[place] ^= change;
      const std::string outcome = testing::error_of(
          [&] { flatbuffer::Buffer::read("tosa_1", *memory_source("damaged", bytes)).root().attributes(); });
      CHECK((outcome == "no error" || outcome.starts_with("invalid")));
      refused += outcome == "no error" ? 0 : 1;
    }
  }
  CHECK(refused > 0);
}

}  // namespace
}  // namespace tl
