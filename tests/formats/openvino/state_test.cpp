// What the differential tests cannot show: several runs of one session, and refusals.
#include "api/session.h"
#include "formats/openvino/nets.h"

namespace tl::testing {
namespace {

constexpr std::string_view one = "<dim>1</dim>";

std::string input_layer() { return layer(0, "Parameter", "shape='1' element_type='f32'", 0); }

double run_with(Session& session, double x) {
  return session.run({{"0", Tensor::of_reals(DType::float32, {1}, {x})}}, {}).outputs.at(0).tensor.real_at(0);
}

// Gives the input of the run before. The write comes first in the file, and no edge orders it after the read.
void check_delay(const Document& document, double first) {
  Session session(document);
  CHECK(run_with(session, 3) == first);
  CHECK(run_with(session, 5) == 3);
  CHECK(run_with(session, 7) == 5);
  session.reset();
  CHECK(run_with(session, 3) == first);
}

TEST_CASE("openvino: a variable starts at its initial value, or at zero") {
  const std::string common =
      input_layer() + layer(1, "Assign", "variable_id='v'", 1, "", "", "opset6") + layer(3, "Result", "", 1, "");
  const std::string edges = edge(0, 1) + edge(2, 3);
  check_delay(open_net(net(common + layer(2, "ReadValue", "variable_id='v' variable_type='f32' variable_shape='1'", 0,
                                          "FP32", one, "opset6"),
                           edges)),
              0);
  check_delay(open_net(net(common + layer(2, "ReadValue", "variable_id='v'", 1, "FP32", one, "opset3") +
                               layer(4, "Const", "element_type='f32' shape='1' offset='0' size='4'", 0),
                           edges + edge(4, 2)),
                       bytes_of({0, 0, 0x80, 0x3F})),
              1);
}

TEST_CASE("openvino: the Memory layers of the old versions") {
  const std::string layers = layer(0, "Input", "", 0, "FP32", one) +
                             layer(1, "Memory", "id='v' index='0' size='2'", 1, "") +
                             layer(2, "Memory", "id='v' index='1' size='2'", 0, "FP32", one);
  check_delay(open_net(net(layers, edge(0, 1), "", 7)), 0);
}

TEST_CASE("openvino: a layer that is not understood in full is refused") {
  const auto run = [](std::string_view type, std::string_view data, std::string_view version) {
    const Document document =
        open_net(net(input_layer() + layer(1, type, data, 1, "FP32", one, version) + layer(2, "Result", "", 1, ""),
                     edge(0, 1) + edge(1, 2)));
    Session session(document);
    return run_with(session, -2);
  };
  CHECK(run("ABS", "", "opset13") == 2);
  CHECK_FAILS(run("Abs", "", "extension"), "unsupported", "extension");
  CHECK_FAILS(run("Abs", "", "opset99"), "unsupported", "opset99");
  CHECK_FAILS(run("Abs", "scale='2'", "opset1"), "unsupported", "scale");
  CHECK_FAILS(run("Frobnicate", "", "opset1"), "unsupported", "Frobnicate");
}

}  // namespace
}  // namespace tl::testing
