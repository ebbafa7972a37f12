#include "formats/mslite/lower/operation.h"

#include <algorithm>

#include "formats/mslite/lower/quantization.h"

namespace tl::mslite {
namespace {

void append_integers(const Literal& literal, prim::Integers& numbers) {
  if (literal.kind != Literal::Kind::list) numbers.push_back(literal.integer);
  for (const Literal& item : literal.items) append_integers(item, numbers);
}

}  // namespace

Operation::Operation(NodeLowering& node, HiddenValues& hidden, Vars added_inputs)
    : n(node), b(node.b), hidden_(hidden), added_inputs_(std::move(added_inputs)) {
  if (n.output_count() == 0) return;
  // A narrow result without scales can only be the stored numbers, moved about.
  const Value& result = n.model[n.output_value()];
  keeps_stored_numbers_ = (result.dtype == DType::int8 || result.dtype == DType::uint8) && !is_quantized(result);
}

Var Operation::input(std::size_t index) {
  if (index >= n.input_count() && index < input_count()) return added_inputs_[index - n.input_count()];
  const Var stored = n.input(index);
  const ValueId value = n.input_value(index);
  if (const auto found = hidden_.reals.find(value.index); found != hidden_.reals.end()) return found->second;
  const DType dtype = b.dtype(stored);
  if (is_integer(dtype) && is_quantized(n.model[value]) && !keeps_stored_numbers_) return real_form(n, value, stored);
  return dtype == DType::float16 || dtype == DType::bfloat16 ? b.convert(stored, DType::float32) : stored;
}

// Converters leave constants in the source framework's type, which the runtime then casts.
Vars Operation::inputs(std::size_t first) {
  Vars all{input(first)};
  for (std::size_t index = first + 1; index < input_count(); ++index) all.push_back(input(index));
  auto leader = std::ranges::find_if(all, [&](Var x) { return is_real(b.dtype(x)); });
  if (leader == all.end()) leader = std::ranges::find_if(all, [&](Var x) { return !b.is_constant(x); });
  const DType dtype = b.dtype(leader == all.end() ? all.front() : *leader);
  for (Var& x : all) x = b.convert(x, dtype);
  return all;
}

prim::Integers Operation::integers_from(std::size_t index, std::string_view attribute) {
  const Literal* stored = n.find(attribute);
  if (index < input_count()) return b.integers(input(index));
  prim::Integers numbers;
  if (stored != nullptr) append_integers(*stored, numbers);
  return numbers;
}

Var& Operation::array() {
  const auto found = hidden_.arrays.find(n.input_value(0).index);
  if (found == hidden_.arrays.end()) fail_unsupported("a TensorArray that is passed from one subgraph to another");
  return found->second;
}

void Operation::finish(Vars results) {
  if (!is_activated_ && n.has("activation_type")) results[0] = activate(n, results[0]);
  if (results.size() < n.output_count()) {
    fail_unsupported(n.type(), " with ", counted(n.output_count(), "output"), ", as in training");
  }
  for (std::size_t index = 0; index < n.output_count(); ++index) {
    const ValueId value = n.output_value(index);
    const DType stated = n.model[value].dtype;
    Var result = results[index];
    if (is_real(b.dtype(result))) {
      if (is_quantized(n.model[value])) result = stored_form(n, value, result);
      if (stated == DType::float16 || stated == DType::bfloat16) result = b.convert(result, stated);
    }
    n.set_output(index, result);
  }
}

void refuse_primitive(const NodeLowering& n) {
  const Category category = n.node.category;
  if (category == Category::training) fail_unsupported("the training operator ", n.type());
  if (category == Category::communication) fail_unsupported("the communication operator ", n.type());
  if (category == Category::text) fail_unsupported("the text operator ", n.type());
  if (category == Category::custom) fail_unsupported("the vendor operator ", n.type());
  if (n.lowering.document().definition_of(n.node) == nullptr) n.refuse_operator();
  fail_unsupported("the operator ", n.type(), ", which MindSpore Lite's own runtime does not run on a CPU either");
}

std::pair<prim::Integers, prim::Integers> unzip(const prim::Integers& pairs) {
  if (pairs.size() % 2 != 0) fail_invalid(counted(pairs.size(), "number"), " cannot be pairs of before and after");
  std::pair<prim::Integers, prim::Integers> sides;
  for (std::size_t i = 0; i < pairs.size(); ++i) (i % 2 == 0 ? sides.first : sides.second).push_back(pairs[i]);
  return sides;
}

}  // namespace tl::mslite
