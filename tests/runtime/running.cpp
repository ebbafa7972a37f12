#include "runtime/running.h"

#include "kernels/samples.h"

namespace tl::runtime::testing {

Tensor floats(const Reals& values, std::optional<Shape> shape, DType dtype) {
  return Tensor::of_reals(dtype, shape.value_or(Shape{std::ssize(values)}), values);
}

Tensor integers(DType dtype, const Integers& values, std::optional<Shape> shape) {
  return Tensor::of_integers(dtype, shape.value_or(Shape{std::ssize(values)}), values);
}

Tensor seeded(DType dtype, Shape shape, std::uint32_t seed, int largest) {
  const auto count = static_cast<std::size_t>(element_count(shape));
  return integers(dtype, kernels::testing::whole_numbers<std::int64_t>(count, seed, largest), std::move(shape));
}

Tensors run_all(const Primitive& primitive, const Tensors& operands) {
  Builder builder;
  Vars variables;
  Tensors inputs;
  for (const Tensor& operand : operands) {
    const bool is_given = operand.dtype() != DType::unknown;
    variables.push_back(is_given ? builder.parameter(operand.type()) : Var{});
    if (is_given) inputs.push_back(operand);
  }
  const Program program = builder.finish(builder.emit_all(primitive, variables));
  State state;
  Plan tuned(program, {});
  Plan plain(program, {.reference = true});
  Tensors results = execute(tuned, inputs, state);
  const Tensors twins = execute(plain, inputs, state);
  for (std::size_t i = 0; i < results.size(); ++i) CHECK(text_of(results[i]) == text_of(twins[i]));
  return results;
}

std::string text_of(const Tensor& tensor) {
  std::string text = concat(shape_text(tensor.shape()), ":");
  for (std::size_t i = 0; i < tensor.size(); ++i) text += concat(" ", tensor.text_at(i));
  return text;
}

}  // namespace tl::runtime::testing
