#include <algorithm>
#include <cstring>

#include "program/shape_rules.h"
#include "runtime/ops/copies.h"
#include "runtime/tuned/fused_kernel.h"

namespace tl::runtime {
namespace {

class ViewKernel final : public Kernel {
 public:
  explicit ViewKernel(std::size_t bytes) : bytes_(bytes) {}

  void run(kernels::Addresses operands, std::byte* result, std::byte* /*scratch*/) override {
    if (result != operands[0]) std::memcpy(result, operands[0], bytes_);
  }
  bool is_view() const override { return true; }

 private:
  std::size_t bytes_;
};

class CopyKernel final : public Kernel {
 public:
  CopyKernel(const Copies& copies, std::size_t element_size, std::size_t size)
      : zeroed_bytes_(copies.starts_from_zeros ? size * element_size : 0) {
    for (const Copy& copy : copies.parts) {
      parts_.push_back({copy.operand, {copy.shape, element_size, copy.from, copy.to}});
    }
  }

  void run(kernels::Addresses operands, std::byte* result, std::byte* /*scratch*/) override {
    std::memset(result, 0, zeroed_bytes_);
    for (Part& part : parts_) part.copy.run(operands[part.operand], result);
  }

 private:
  struct Part {
    std::size_t operand;
    kernels::StridedCopy copy;
  };

  std::size_t zeroed_bytes_;
  std::vector<Part> parts_;
};

// Such as a transpose of axes of size 1.
bool moves_nothing(const Copies& copies, Dims source) {
  if (copies.parts.size() != 1 || copies.starts_from_zeros) return false;
  const Copy& copy = copies.parts.front();
  const kernels::RowWalk walk(copy.shape, {copy.from.strides});
  return copy.operand == 0 && std::cmp_equal(walk.length(), element_count(source)) &&
         element_count(copy.shape) == element_count(source) && (walk.step(0) == 1 || walk.length() == 1);
}

// The planned shape came from the builder's own arithmetic, which may round otherwise than the folded operands did.
bool gives(const Primitive& primitive, std::span<const OperandFacts> operands, const TensorType& planned) {
  try {
    return infer_types(primitive, operands).front() == planned;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

MadeKernel copy_kernel(const Facts& facts, const Plan& plan, const Step& step) {
  if (!facts.has_plain_shapes(step)) return {};
  const Primitive& primitive = step.instruction->primitive;
  std::vector<OperandFacts> operands;
  for (const Var x : step.inputs) {
    if (x && !facts.constant(x) && decides_shape(primitive, operands.size())) return {};
    operands.push_back(x ? OperandFacts{&plan.program[x].type, facts.constant(x)} : OperandFacts{});
  }
  const Var result = step.outputs[0];
  if (!gives(primitive, operands, plan.program[result].type)) return {};
  const std::size_t element = element_size(facts.dtype(result));
  const std::optional<Copies> copies = copies_of(primitive, operands, facts.shape(result));
  if (primitive_of<prim::Reshape>(step) || (copies && moves_nothing(*copies, facts.shape(step.inputs[0])))) {
    return {std::make_unique<ViewKernel>(facts.size(result) * element), {step.inputs[0]}};
  }
  if (!copies) return {};
  return {std::make_unique<CopyKernel>(*copies, element, facts.size(result)), step.inputs};
}

}  // namespace tl::runtime
