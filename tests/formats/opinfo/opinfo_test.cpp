#include "formats/opinfo/opinfo_format.h"
#include "support/testing.h"

namespace tl {
namespace {

Model opened(std::string_view text, const std::string& name = "ops") {
  const Source file = memory_source(name, text);
  REQUIRE(opinfo_format().sniff({*file, text}) != Match::none);
  Document document = decode_document(opinfo_format(), file);
  opinfo_format().check(document);
  return document.model;
}

// One field of each registration.
std::string column(const Model& model, std::string_view key) {
  std::vector<std::string> cells;
  for (const PackedAttributes row : model[model.listings().front().rows])
    cells.push_back(literal_text(*find_attribute(model[row], key)));
  return join(cells, " | ");
}

std::string findings(const Model& model) {
  std::vector<std::string_view> messages;
  for (const Diagnostic& finding : model.diagnostics()) messages.push_back(model[finding.message]);
  return join(messages, " | ");
}

TEST_CASE("one registration keeps its unknown keys, and list position decides the column") {
  const Model model = opened(R"({
    "op_name": "Custom", "target": "GPU", "mine": [1],
    "inputs": [{"index": 0, "name": "a", "colour": "red"}, {"index": 0, "name": "b", "paramType": "optional"}],
    "outputs": [{"name": "y", "paramType": "dynamic"}],
    "dtype_format": [[["int8", "DefaultFormat", "tuple"], ["", ""], ["bool", "NC1HWC0"]]]
  })");
  CHECK(column(model, "imply_type") == "GPU");
  CHECK(column(model, "ports") == "a, b? → y...");
  CHECK(column(model, "flags") == "{target: GPU, mine: [1]}");
  CHECK(column(model, "inputs").contains("colour: red"));
  CHECK(column(model, "dtype_format") == "[[int8, DefaultFormat, tuple], [, ], [bool, NC1HWC0]]");
  CHECK(findings(model) == "");
}

TEST_CASE("lines keep their repeats, may be Python, and spoil only themselves") {
  const Model model = opened(
      "\xEF\xBB\xBF{\"op_name\": \"A\", \"imply_type\": \"TBE\"}\r\n\r\n"
      "{'op_name': 'A', 'async_flag': True, 'note': 'it\\'s \"None\"', 'axes': (1,), 'x': None}\r\n"
      "{\"op_name\": \"B\", \"inp\r\n"
      "{\"op_name\": \"C\"}\r\n");
  CHECK(column(model, "name") == "A | A | C");
  CHECK(column(model, "flags") == "{} | {async_flag: true, note: it's \"None\", axes: [1], x: none} | {}");
  CHECK(findings(model).starts_with("line 4 is left out"));
}

TEST_CASE("older spellings and columns on the ports read as today's") {
  const Model model = opened(R"({"op_name": "Old", "imply_type": "GPU", "kernel_name": "k", "is_dynamic_format": true,
    "inputs": [{"name": "x", "param_type": "optional", "dtype": ["float16", "int8"], "format": ["NCHW", "NHWC"]}],
    "outputs": [{"name": "y", "dtype": ["float32", "int32"], "format": ["NCHW", "NHWC"]}],
    "attr": [{"name": "n", "default_value": "1"}]})");
  CHECK(column(model, "ports") == "x? → y");
  CHECK(column(model, "flags") == "{kernel: k, dynamicFormat: true}");
  CHECK(column(model, "attributes") == "{name: n, defaultValue: 1}");
  CHECK(column(model, "dtype_format") == "[[float16, NCHW], [float32, NCHW]], [[int8, NHWC], [int32, NHWC]]");
}

TEST_CASE("a vendor's file has its ports by number and its rows in columns") {
  const Model model = opened(R"({"Mix": {"attr": {"list": "b,a"}, "attr_a": {"type": "int"}, "attr_b": {"type": "str"},
    "input10": {"name": "late", "format": "ND"}, "input2": {"name": "early", "dtype": "float, int8", "format": "ND,NHWC"},
    "output0": {"name": "y", "dtype": "float,int32"}, "dynamicFormat": {"flag": "False"}, "opFile": {"value": "mix"}}})");
  CHECK(column(model, "ports") == "early, late → y");
  CHECK(column(model, "attributes") == "{name: b, type: str}, {name: a, type: int}");
  CHECK(column(model, "flags") == "{dynamicFormat: false, opFile: mix}");
  CHECK(column(model, "dtype_format") == "[[float, ND], [, ND], [float, ]], [[int8, NHWC], [, ND], [int32, ]]");
  CHECK(findings(model) == "");
}

TEST_CASE("a custom AiCPU file has flags only, or nothing") {
  const Model model = opened(R"({"Mine": {"opInfo": {"kernelSo": "libx.so", "userDefined": "True"}}})");
  CHECK(column(model, "imply_type") == "AiCPU");
  CHECK(column(model, "flags") == "{kernelSo: libx.so, userDefined: true}");
  CHECK(opened("", "cust_aicpu_kernel.json").listings().front().rows.empty());
}

TEST_CASE("rows of the wrong width and unknown dtypes are errors") {
  CHECK(findings(opened(R"({"op_name": "A", "inputs": [{}], "outputs": [{}],
    "dtype_format": [[["int8", ""]], [["flaot32", ""], ["flaot32", ""]], [["int8", ""], "int8"]]})")) ==
        "A, registration 1: row 1 has 1 cell for 2 ports | A, registration 1: row 2 has the unknown dtype flaot32 | "
        "A, registration 1: row 3 has a cell that is not a dtype and a format");
  CHECK(findings(opened(R"({"B": {"input0": {"dtype": "int8,int16"}, "output0": {"dtype": "int8"}}})")) ==
        "B, registration 1: row 2 has 1 cell for 2 ports");
}

}  // namespace
}  // namespace tl
