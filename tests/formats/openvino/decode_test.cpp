#include <algorithm>

#include "formats/openvino/nets.h"

namespace tl::testing {
namespace {

std::string attribute_text(const Model& model, std::string_view node, std::string_view name) {
  const Attributes attributes = model[model[model.find_node(node)].attributes];
  const Literal* value = find_attribute(attributes, name);
  return value != nullptr ? literal_text(*value) : "absent";
}

std::string messages_of(const Model& model) {
  std::string text;
  for (const Diagnostic& diagnostic : model.diagnostics()) text += concat(model[diagnostic.message], "\n");
  return text;
}

std::string constant_layer(int id, std::string_view type, std::string_view shape, std::size_t size) {
  return layer(id, "Const", concat("element_type='", type, "' shape='", shape, "' offset='0' size='", size, "'"), 0);
}

Tensor constant_of(std::string_view type, std::string_view shape, const Bytes& bytes, std::string_view release = "") {
  const Document document = open_net(net(constant_layer(0, type, shape, bytes.size()), "",
                                         concat("<rt_info><Runtime_version value='", release, "'/></rt_info>")),
                                     bytes);
  return document.format->read_constant(document, ValueId{0});
}

Document corpus_net(std::string_view path) {
  const Source file = corpus_file(path);
  return file ? decode_document(openvino_format(), file) : Document{};
}

TEST_CASE("openvino: an unknown element type spoils only its own tensor") {
  const Document document = open_net(net(constant_layer(0, "bf16", "2", 4) + constant_layer(1, "f7", "2", 4)),
                                     bytes_of({0x80, 0x3F, 0x20, 0xC0}));
  CHECK(document.format->read_constant(document, ValueId{0}).to_reals() == std::vector{1.0, -2.5});
  CHECK_FAILS(document.format->read_constant(document, ValueId{1}), "unsupported", "f7");
}

TEST_CASE("openvino: narrow elements are read in the order of the release that wrote them") {
  using Integers = std::vector<std::int64_t>;
  CHECK(constant_of("u1", "4", bytes_of({0xC0})).to_integers() == Integers{1, 1, 0, 0});
  CHECK(constant_of("i4", "2", bytes_of({0xF2})).to_integers() == Integers{2, -1});
  CHECK(constant_of("i4", "2", bytes_of({0xF2}), "2023.1.0-12185").to_integers() == Integers{-1, 2});
  CHECK(constant_of("u2", "4", bytes_of({0x39}), "2025.3.0").to_integers() == Integers{1, 2, 3, 0});
  CHECK(constant_of("u2", "4", bytes_of({0x39}), "2024.6.0").to_integers() == Integers{0, 3, 2, 1});
  CHECK(constant_of("u6", "4", bytes_of({0x12, 0x3F, 0x03}), "2026.4.1").to_integers() == Integers{1, 2, 3, 63});
  CHECK(constant_of("u6", "2", bytes_of({0x81, 0x00}), "2027.0.0").to_integers() == Integers{1, 2});
  CHECK(messages_of(open_net(net(constant_layer(0, "u4", "2", 1))).model).contains("which OpenVINO wrote it"));
}

TEST_CASE("openvino: strings") {
  Bytes bytes = bytes_of({2, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 'a', 'b', 'c'});
  CHECK(constant_of("string", "2", bytes) == Tensor::of_strings({2}, {"ab", "c"}));
  bytes.pop_back();
  CHECK_FAILS(constant_of("string", "2", bytes), "invalid", "outside");
}

TEST_CASE("openvino: a scalar port with two names") {
  const Model model =
      open_net(net("<layer id='0' name='p' type='Parameter' version='opset1'><data shape='' element_type='f32'/>"
                   "<output><port id='0' names='a\\,b,c'/></output></layer>"))
          .model;
  REQUIRE(model.values().size() == 1);
  const Value& value = model.values()[0];
  CHECK(type_text(model.type_of(ValueId{0})) == "float32 scalar");
  CHECK(model[value.name] == "a,b");
  REQUIRE(value.aliases.count == 1);
  CHECK(model[model[value.aliases][0]] == "c");
}

TEST_CASE("openvino: dynamic shapes") {
  const auto type = [](std::string_view shape) {
    return type_text(open_net(net(layer(0, "Parameter", concat("element_type='i32' shape='", shape, "'"), 0)))
                         .model.type_of(ValueId{0}));
  };
  CHECK(type("1, ?,-1,2..8,..5,3..3") == "int32 1×?×?×?×?×3");
  CHECK(type("...") == "int32");
}

TEST_CASE("openvino: a key of rt_info may start with a digit, in the old form and in the new") {
  for (const char* entry : {"<62d7><id value='x'/></62d7>", "<info name='62d7'><info name='id' value='x'/></info>"}) {
    const Model model = open_net(net("", "", concat("<rt_info>", entry, "</rt_info>"))).model;
    CHECK(literal_text(Literal::of_map(model[model.header.metadata])) == "{62d7: {id: x}}");
  }
}

TEST_CASE("openvino: attributes take their types from the catalog") {
  const Model model =
      open_net(net(layer(0, "avgpool", "kernel='3, 2' strides='two' exclude-pad='0' own='1.5,2' note='a,b'", 1))).model;
  const Attributes attributes = model[model.nodes()[0].attributes];
  CHECK(*find_attribute(attributes, "kernel") == Literal::of_integers(Shape{3, 2}));
  CHECK(*find_attribute(attributes, "strides") == Literal::of_string("two"));
  CHECK(*find_attribute(attributes, "exclude-pad") == Literal::of_boolean(false));
  CHECK(find_attribute(attributes, "own")->items.size() == 2);
  CHECK(*find_attribute(attributes, "note") == Literal::of_string("a,b"));
  CHECK(std::ranges::find(attributes, "rounding_type", &Attribute::name)->is_default);
  CHECK(model.nodes()[0].category == Category::pooling);
}

TEST_CASE("openvino: an operand's place is its port's position, not its id") {
  const Model model = open_net(net("<layer id='7' name='d' type='Subtract' version='opset1'><input><port id='5'/><port "
                                   "id='2'/></input></layer>" +
                                       layer(1, "Parameter", "", 0) + layer(0, "Parameter", "", 0),
                                   edge(0, 7, 5) + edge(1, 7, 2)))
                          .model;
  const auto inputs = model[model.nodes()[0].inputs];
  CHECK(model[model[inputs[0].value].id] == "0");
  CHECK(model[model[inputs[1].value].id] == "1");
}

TEST_CASE("openvino: layers are found by id wherever they stand, and like constants keep their own offsets") {
  const auto constant = [](int id, int offset) {
    return layer(id, "Const", concat("element_type='f32' shape='' offset='", offset, "' size='4'"), 0);
  };
  const Model model = open_net(net(constant(1, 0) + constant(0, 4) + layer(2, "Add", "", 2) + constant(2, 8),
                                   edge(0, 2, 0) + edge(1, 2, 1)))
                          .model;
  const auto offset_of = [&](std::size_t node) {
    const Attributes attributes = model[model.nodes()[node].attributes];
    return find_attribute(attributes, "offset")->integer;
  };
  CHECK(std::vector{offset_of(0), offset_of(1), offset_of(3)} == std::vector<std::int64_t>{0, 4, 8});
  const auto operands = model[model.nodes()[2].inputs];
  CHECK(model[operands[0].value].constant.offset == 4);
  CHECK(model[operands[1].value].constant.offset == 0);
  REQUIRE(model.diagnostics().size() == 1);
  CHECK(model[model.diagnostics()[0].message] == "another layer has the id 2 too");
}

TEST_CASE("openvino: a bad layer or edge is reported, and the rest opens") {
  const Model model = open_net(net(layer(0, "Parameter", "", 0, "FP32", "<dim>x</dim>") + layer(0, "Relu", "", 1) +
                                       layer(2, "Relu", "", 1) + layer(3, "Const", "offset='-4' size='4'", 0),
                                   edge(8, 2) + edge(0, 2, 4) + edge(0, 2) + edge(3, 2)))
                          .model;
  CHECK(model.nodes().size() == 4);
  for (const char* part : {"\"x\" is not a dimension", "has the id 0 too", "comes from port 9 of layer 8",
                           "leads to port 4", "two edges", "\"-4\""}) {
    CHECK_MESSAGE(messages_of(model).contains(part), part);
  }
}

TEST_CASE("openvino: files that cannot be read") {
  const std::string whole = net(layer(0, "Relu", "", 1));
  CHECK_FAILS(open_net(whole.substr(0, whole.size() / 2)), "invalid", "cut off");
  CHECK_FAILS(open_net(net("", "", "", 12)), "unsupported", "version 12");
  CHECK_FAILS(open_net("<net version='1.9'/>"), "invalid", "no <layers>");
  std::string nested;
  for (int depth = 0; depth < 70; ++depth)
    nested = concat("<layer id='0' type='Loop'><body><layers>", nested, "</layers></body></layer>");
  CHECK_FAILS(open_net(net(nested)), "over-limit", "nested");
}

TEST_CASE("openvino: UTF-16 with a byte order mark") {
  std::string wide = "\xFF\xFE";
  for (const char character : net(layer(0, "Relu", "", 1))) wide += {character, '\0'};
  CHECK(openvino_format().sniff({*memory_source("n.xml", wide), wide}) == Match::certain);
  CHECK(open_net(wide).model.nodes().size() == 1);
}

TEST_CASE("openvino: without its .bin a model opens, and says what is missing") {
  const Document document = open_net(net(constant_layer(0, "f32", "1", 4)));
  CHECK(document.model.files()[1].is_missing);
  CHECK_FAILS(document.format->read_constant(document, ValueId{0}), "invalid", "n.bin");
}

TEST_CASE("openvino: IR 7 has its types on the output ports, and a body with no Parameter") {
  const std::string iterator =
      "<layer id='1' name='ti' type='TensorIterator'><input><port id='0'/></input><output><port id='1' "
      "precision='FP16'/></output>"
      "<port_map><input external_port_id='0' internal_layer_id='0' internal_port_id='0' axis='0'/>"
      "<output external_port_id='1' internal_layer_id='0' internal_port_id='9' axis='0'/></port_map>"
      "<body><layers>" +
      layer(0, "ReLU", "", 1, "FP16") + "</layers></body></layer>";
  const Model model = open_net(net(layer(0, "Input", "", 0, "I32") + iterator, edge(0, 1), "", 7)).model;
  REQUIRE(model.graphs().size() == 2);
  const auto type_of_only = [&](Range<ValueId> ends) {
    return ends.count == 1 ? model[model[ends][0]].dtype : DType::unknown;
  };
  CHECK(type_of_only(model.graphs()[0].inputs) == DType::int32);
  CHECK(type_of_only(model.graphs()[0].outputs) == DType::float16);
  CHECK(type_of_only(model.graphs()[1].inputs) == DType::float16);
  CHECK(type_of_only(model.graphs()[1].outputs) == DType::float16);
  CHECK(attribute_text(model, "ti", "body") == "ti/body");
  CHECK(messages_of(model).empty());
}

TEST_CASE("openvino: old blobs become inputs, with their shapes") {
  const Document document = corpus_net("openvino/v2_SampLeNet.xml");
  if (document.format == nullptr) return;
  const Model& model = document.model;
  const auto input_type = [&](std::string_view node, std::size_t index) {
    return type_text(model.type_of(model[model[model.find_node(node)].inputs][index].value));
  };
  CHECK(input_type("conv2", 1) == "float32 16×6×5×5");
  CHECK(input_type("conv2", 2) == "float32 16");
  CHECK(input_type("fc1", 1) == "float32 120×400");
}

}  // namespace
}  // namespace tl::testing
