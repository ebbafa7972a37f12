#include "runtime/running.h"

#include <cmath>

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
  for (std::size_t i = 0; i < results.size(); ++i) {
    bool is_near = twins[i].dtype() == DType::float32 && results[i].type() == twins[i].type();
    for (std::size_t at = 0; is_near && at < twins[i].size(); ++at) {
      const double twin = twins[i].real_at(at);
      is_near = units_apart(results[i].real_at(at), twin) <= 4 || std::abs(results[i].real_at(at) - twin) < 1e-7;
    }
    if (!is_near) CHECK(text_of(results[i]) == text_of(twins[i]));
  }
  return results;
}

double units_apart(double actual, double exact) {
  const auto rounded = static_cast<float>(exact);
  if (actual == rounded || (std::isnan(actual) && std::isnan(exact))) return 0;
  if (!std::isfinite(actual) || !std::isfinite(rounded)) return infinity;
  return std::abs(actual - exact) / (std::nextafter(std::abs(rounded), HUGE_VALF) - std::abs(rounded));
}

std::string text_of(const Tensor& tensor) {
  std::string text = concat(shape_text(tensor.shape()), ":");
  for (std::size_t i = 0; i < tensor.size(); ++i) text += concat(" ", tensor.text_at(i));
  return text;
}

}  // namespace tl::runtime::testing
