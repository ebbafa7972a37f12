// Prints what the installed library says, for cpp.test.ts to judge.
#include <tensorloupe/model.h>

#include <clocale>
#include <cstdio>
#include <exception>
#include <iostream>
#include <utility>

using tensorloupe::ErrorKind;
using tensorloupe::Model;
using tensorloupe::Tensor;

template <class Work>
void print_refusal(ErrorKind kind, Work work) try {
  work();
  std::cout << "it was not refused\n";
} catch (const tensorloupe::Error& error) {
  std::cout << (error.kind() == kind ? "" : "wrong kind: ") << error.what() << '\n';
}

int main() {
  Model model = Model::open("digits.xml");
  const tensorloupe::Graph& graph = model.graphs()[0];
  const tensorloupe::Node& conv = graph.nodes[2];
  std::cout << conv.type << ' ' << conv.inputs[1] << ' ' << conv.attributes.at("pads_begin") << '\n';
  std::cout << graph.inputs[0].dtype << ' ' << graph.inputs[0].shape->size() << '\n';
  for (const auto axis : model.constant("head/flatten/order").values<std::int64_t>()) std::cout << axis;
  std::cout << '\n' << model.json().substr(0, 20) << '\n';

  print_refusal(ErrorKind::usage, [] { Model::open("none.tosa"); });
  print_refusal(ErrorKind::usage, [&] { model.run({}); });
  print_refusal(ErrorKind::usage, [&] { model.run({{"image", Tensor::of<float>({1, 1, 8, 8}, {1})}}); });
  print_refusal(ErrorKind::usage, [&] { model.constant("head/flatten/order").values<float>(); });
  print_refusal(ErrorKind::unsupported,
                [] { Model::open("unknown.xml").run({{"x", Tensor::of<float>({1, 2}, {1, 1})}}); });

  model = Model::open("summing.xml");
  for (int turn = 0; turn < 3; ++turn) {
    if (turn == 2) model.reset();
    std::cout << model.run({{"x", Tensor::of<float>({1, 2}, {1, 1})}})[0].tensor.values<float>()[0];
  }
  std::cout << '\n' << std::uncaught_exceptions() << '\n';

  std::setlocale(LC_NUMERIC, "comma");
  model = Model::open("clamping.xml");
  const float clamped = model.run({{"x", Tensor::of<float>({1, 2}, {1, 1})}})[0].tensor.values<float>()[0];
  std::printf("%s %g\n", model.graphs()[0].nodes[1].attributes.at("max").c_str(), clamped);
}
