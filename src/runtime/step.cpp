#include "runtime/step.h"

#include <algorithm>

#include "program/shape_rules.h"
#include "runtime/ops/copies.h"
#include "runtime/ops/ops.h"

namespace tl::runtime {
namespace {

std::vector<OperandFacts> facts_of(const HeldList& operands) {
  std::vector<OperandFacts> facts(operands.size());
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (operands[i]) facts[i] = {.type = &operands[i]->type, .elements = &operands[i]->tensor};
  }
  return facts;
}

void refuse_strings(const Primitive& primitive, const HeldList& operands) {
  if (std::holds_alternative<prim::ShapeOf>(primitive) || std::holds_alternative<prim::Reshape>(primitive)) return;
  if (const auto* binary = std::get_if<prim::Binary>(&primitive); binary && binary->op == prim::BinaryOp::equal) return;
  for (const Held& operand : operands) {
    if (operand && operand->type.dtype == DType::string) fail_unsupported("strings cannot be computed with");
  }
}

// Some kernels make a table with an entry for each position along an axis, which can be far larger than the result.
std::uint64_t table_bytes(const Primitive& primitive, const TensorType& result) {
  const auto* pad = std::get_if<prim::Pad>(&primitive);
  const bool has_taps = std::holds_alternative<prim::Resize>(primitive) ||
                        std::holds_alternative<prim::RationalResize>(primitive) ||
                        std::holds_alternative<prim::Fourier>(primitive);
  if (!has_taps && !(pad && pad->mode != prim::PadMode::constant)) return 0;
  const std::uint64_t entry_bytes = has_taps ? 128 : 16;
  return result.shape->empty() ? 0 : entry_bytes * static_cast<std::uint64_t>(std::ranges::max(*result.shape));
}

Tensors as_tensors(Tensors tensors) { return tensors; }
Tensors as_tensors(Tensor tensor) { return tensors_of(std::move(tensor)); }

Tensor copied(const Copies& copies, const Call& call) {
  Tensor result = zeros(call.type());
  for (const auto& [operand, shape, from, to] : copies.parts) {
    kernels::copy_strided(shape, element_size(result.dtype()), call[operand].bytes(), from, result.bytes(), to);
  }
  return result;
}

Tensors dispatch(const Primitive& primitive, const Call& call) {
  return std::visit(
      [&](const auto& parameters) -> Tensors {
        if constexpr (requires { evaluate(parameters, call); }) {
          return as_tensors(evaluate(parameters, call));
        } else {
          fail_unsupported(name_of(primitive), " cannot be run");
        }
      },
      primitive);
}

}  // namespace

bool is_pure(const Primitive& primitive) {
  return !std::holds_alternative<prim::Branch>(primitive) && !std::holds_alternative<prim::While>(primitive) &&
         !std::holds_alternative<prim::ReadState>(primitive) && !std::holds_alternative<prim::WriteState>(primitive) &&
         !std::holds_alternative<prim::Require>(primitive);
}

HeldList evaluate_step(const Step& step, const HeldList& operands, MemoryBudget& budget, bool reference) {
  const Primitive& primitive = step.instruction->primitive;
  refuse_strings(primitive, operands);
  // The rules run on the real operands each time, so a shape that a file states wrongly never reaches a kernel.
  const std::vector<OperandFacts> facts = facts_of(operands);
  const std::vector<TensorType> types = infer_types(primitive, facts);

  std::uint64_t bytes = 0;
  bool has_elements = false;
  for (const TensorType& type : types) {
    if (type.is_static()) bytes += tensor_byte_size(type.dtype, *type.shape);
    has_elements = has_elements || !type.is_static() || element_count(*type.shape) > 0;
  }

  Tensors results;
  if (has_elements) {
    budget.require_room(bytes + table_bytes(primitive, types.front()));
    const Call call{operands, types, reference};
    const std::optional<Copies> copies = copies_of(primitive, facts, call.shape());
    results = copies ? tensors_of(copied(*copies, call)) : dispatch(primitive, call);
  } else {
    for (const TensorType& type : types) results.push_back(zeros(type));
  }
  HeldList held;
  for (Tensor& result : results) held.push_back(hold(budget, std::move(result)));
  return held;
}

}  // namespace tl::runtime
