// Making variables, and asking what is known of them.
#include <algorithm>
#include <utility>

#include "program/builder/state.h"

namespace tl {
namespace {

// A lowering may read a constant of this size for itself: a table, or a multiplier for each channel.
constexpr std::int64_t most_read_elements = std::int64_t{1} << 16;

const Tensor& with_one_element(const Tensor& tensor) {
  if (tensor.size() != 1) fail_invalid("an operand of shape ", shape_text(tensor.shape()), " is not a single number");
  return tensor;
}

}  // namespace

Builder::Builder() : state_(std::make_unique<State>()) { state_->program.blocks.emplace_back(); }

Builder::~Builder() = default;

Vars Builder::emit_all(Primitive primitive, Vars inputs) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i] && decides_shape(primitive, i)) state_->elements(inputs[i]);
  }
  std::vector<TensorType> types = infer_types(primitive, state_->facts_of(inputs));
  if (std::holds_alternative<prim::ShapeOf>(primitive) && state_->type(inputs.front()).is_static()) {
    return {list(dims(inputs.front()))};
  }
  if (types.size() == 1) {
    if (const Var result = state_->without_transposes(*this, primitive, inputs, types.front())) return {result};
  }
  return state_->append(std::move(primitive), std::move(inputs), std::move(types));
}

Var Builder::emit(Primitive primitive, Vars inputs) {
  const Vars outputs = emit_all(std::move(primitive), std::move(inputs));
  return outputs.empty() ? Var{} : outputs.front();
}

TensorType Builder::type(Var x) const { return state_->type(x); }

DType Builder::dtype(Var x) const { return state_->type(x).dtype; }

Shape Builder::dims(Var x) const {
  const std::optional<Shape>& shape = state_->type(x).shape;
  if (!shape) throw NotKnown("the rank of an operand is not known before the run");
  return *shape;
}

std::int64_t Builder::rank(Var x) const { return std::ssize(dims(x)); }

Shape Builder::static_shape(Var x) const {
  Shape shape = dims(x);
  if (!is_static(shape)) throw NotKnown(tl::concat("the shape ", shape_text(shape), " is not known before the run"));
  return shape;
}

std::int64_t Builder::dim(Var x, std::int64_t axis) const {
  const Shape shape = dims(x);
  const std::int64_t size = shape[static_cast<std::size_t>(normalized_axis(axis, std::ssize(shape)))];
  if (size < 0) throw NotKnown(tl::concat("axis ", axis, " of ", shape_text(shape), " is not known before the run"));
  return size;
}

std::int64_t Builder::axis(Var x, std::int64_t axis) const {
  return axis >= 0 && !state_->type(x).shape ? axis : normalized_axis(axis, rank(x));
}

bool Builder::is_constant(Var x) const { return x && state_->notes[x.index].is_constant; }

std::optional<Tensor> Builder::known_tensor(Var x) {
  const TensorType& type = state_->type(x);
  if (const PartialTensor* known = state_->elements(x)) {
    return known->is_unknown.empty() ? std::optional(known->tensor) : std::nullopt;
  }
  const LoadTensor& load = state_->program[x].load;
  if (load && element_count(*type.shape) <= most_read_elements) return load();
  return std::nullopt;
}

Tensor Builder::tensor(Var x) {
  std::optional<Tensor> known = known_tensor(x);
  if (!known) throw NotKnown("an operand that must be constant is not known before the run");
  return std::move(*known);
}

prim::Integers Builder::integers(Var x) { return tensor(x).to_integers(); }

std::vector<double> Builder::reals(Var x) { return tensor(x).to_reals(); }

std::int64_t Builder::integer(Var x) { return with_one_element(tensor(x)).integer_at(0); }

double Builder::real(Var x) { return with_one_element(tensor(x)).real_at(0); }

Var Builder::constant(Tensor tensor) {
  auto known = std::make_shared<const PartialTensor>(std::move(tensor));
  const Var x = lazy_constant(known->tensor.type(), [known] { return known->tensor; });
  state_->notes[x.index].was_evaluated = true;
  if (is_small(state_->type(x))) state_->notes[x.index].elements = std::move(known);
  return x;
}

Var Builder::lazy_constant(TensorType type, LoadTensor load) {
  if (!type.is_static()) fail_invalid("the shape of a constant is not known: ", type_text(type));
  const Var x = state_->add_variable(std::move(type));
  state_->program.variables[x.index].load = std::move(load);
  state_->notes[x.index].is_constant = true;
  return x;
}

Var Builder::scalar(DType dtype, double value) {
  if (dtype == DType::unknown) return unknown({dtype, Shape{}});
  return constant(Tensor::of_reals(dtype, {}, {value}));
}

Var Builder::index(std::int64_t value) { return constant(Tensor::of_integers(DType::int64, {}, {value})); }

Var Builder::list(const IntegerList& values) {
  if (!values.variable) {
    return constant(Tensor::of_integers(DType::int64, {std::ssize(values.numbers)}, values.numbers));
  }
  const Var x = convert(values.variable, DType::int64);
  const std::optional<Shape>& shape = state_->type(x).shape;
  return shape && shape->size() == 1 ? x : reshape(x, {-1});
}

Var Builder::full(DType dtype, const IntegerList& shape, double value) {
  return broadcast(scalar(dtype, value), shape);
}

Var Builder::parameter(TensorType type) {
  const Var x = state_->add_variable(std::move(type));
  state_->program.blocks.front().parameters.push_back(x);
  return x;
}

Var Builder::unknown(TensorType type) { return state_->append(prim::Unknown{}, {}, {std::move(type)}).front(); }

void Builder::refine(Var x, const TensorType& stated) {
  TensorType& type = state_->program.variables[x.index].type;
  if (type.dtype == DType::unknown) type.dtype = stated.dtype;
  if (!type.shape) type.shape = stated.shape;
  if (!stated.shape || !are_compatible(*type.shape, *stated.shape)) return;
  std::ranges::transform(*type.shape, *stated.shape, type.shape->begin(), std::ranges::max);
}

NodeId Builder::exchange_node(NodeId node) { return std::exchange(state_->node, node); }

void Builder::bind(ValueId value, Var x) { state_->program.bindings.push_back({value, x}); }

Program Builder::finish(Vars results) {
  state_->program.blocks.front().results = std::move(results);
  return std::move(state_->program);
}

}  // namespace tl
