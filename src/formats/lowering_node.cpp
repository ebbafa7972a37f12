#include <algorithm>

#include "formats/lowering.h"

namespace tl {
namespace {

using Kind = Literal::Kind;

[[noreturn]] void fail_kind(std::string_view name, const Literal& value, std::string_view needed) {
  fail_invalid("attribute ", name, " is \"", shortened(literal_text(value), 60), "\", which is not ", needed);
}

bool is_whole(const Literal& value) {
  return value.kind == Kind::integer || value.kind == Kind::boolean || value.kind == Kind::symbol ||
         value.kind == Kind::unsigned_integer;
}

std::int64_t integer_of(std::string_view name, const Literal& value) {
  if (!is_whole(value)) fail_kind(name, value, "an integer");
  return value.integer;
}

double real_of(std::string_view name, const Literal& value) {
  if (value.kind == Kind::unsigned_integer) return static_cast<double>(static_cast<std::uint64_t>(value.integer));
  if (!value.is_real() && !is_whole(value)) fail_kind(name, value, "a number");
  return value.is_real() ? value.real : static_cast<double>(value.integer);
}

std::string text_of(std::string_view name, const Literal& value) {
  if (value.kind != Kind::string && value.kind != Kind::symbol) fail_kind(name, value, "a name");
  return value.text;
}

template <class T>
std::vector<T> list_of(std::string_view name, const Literal* value, T (*read)(std::string_view, const Literal&)) {
  std::vector<T> items;
  if (value == nullptr) return items;
  for (const Literal& item : value->kind == Kind::list ? std::span(value->items) : std::span(value, 1)) {
    items.push_back(read(name, item));
  }
  return items;
}

ValueId value_at(std::span<const Port> ports, std::size_t index, std::string_view side) {
  if (index >= ports.size() || !ports[index].value) fail_invalid(side, " ", index, " is missing");
  return ports[index].value;
}

}  // namespace

NodeLowering::NodeLowering(Lowering& owner, NodeId node_id)
    : lowering(owner),
      b(owner.builder()),
      model(owner.document().model),
      id(node_id),
      node(model[node_id]),
      attributes_(model[node.attributes]),
      was_read_(attributes_.size()),
      outputs_(node.outputs.count) {}

Var NodeLowering::input(std::size_t index) {
  const Var x = optional_input(index);
  if (!x) fail_invalid("input ", index, " is missing");
  return x;
}

Var NodeLowering::input(std::string_view port) {
  const Var x = optional_input(port);
  if (!x) fail_invalid("input ", port, " is missing");
  return x;
}

Var NodeLowering::optional_input(std::size_t index) {
  const ValueId value = index < input_count() ? model[node.inputs][index].value : ValueId{};
  return value ? lowering.variable_of(value) : Var{};
}

Var NodeLowering::optional_input(std::string_view port) {
  const Vars found = inputs(port);
  return found.empty() ? Var{} : found.front();
}

Vars NodeLowering::inputs() {
  Vars all;
  for (std::size_t index = 0; index < input_count(); ++index) all.push_back(input(index));
  return all;
}

Vars NodeLowering::inputs(std::string_view port) {
  Vars found;
  for (const Port& candidate : model[node.inputs]) {
    if (!candidate.value || model[candidate.name] != port) continue;
    if (const Var x = lowering.variable_of(candidate.value)) found.push_back(x);
  }
  return found;
}

ValueId NodeLowering::input_value(std::size_t index) const { return value_at(model[node.inputs], index, "input"); }

ValueId NodeLowering::output_value(std::size_t index) const { return value_at(model[node.outputs], index, "output"); }

TensorType NodeLowering::stated_output_type(std::size_t index) const {
  return stated_type(lowering.document(), output_value(index));
}

void NodeLowering::set_output(std::size_t index, Var x) {
  if (index < outputs_.size()) outputs_[index] = x;
}

void NodeLowering::set_outputs(const Vars& values) {
  for (std::size_t index = 0; index < values.size(); ++index) set_output(index, values[index]);
}

Var NodeLowering::output(std::size_t index) const {
  output_value(index);
  return outputs_[index];
}

const Literal* NodeLowering::find(std::string_view name) {
  const auto found = std::ranges::find(attributes_, name, &Attribute::name);
  if (found == attributes_.end()) return nullptr;
  was_read_[static_cast<std::size_t>(found - attributes_.begin())] = true;
  return found->value.kind == Kind::none ? nullptr : &found->value;
}

bool NodeLowering::has(std::string_view name) const {
  const Literal* value = find_attribute(attributes_, name);
  return value != nullptr && value->kind != Kind::none;
}

void NodeLowering::ignore(std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) find(name);
}

const Literal* NodeLowering::require(std::string_view name, bool has_fallback) {
  const Literal* value = find(name);
  if (value == nullptr && !has_fallback) fail_invalid("attribute ", name, " is missing");
  return value;
}

bool NodeLowering::boolean(std::string_view name, std::optional<bool> fallback) {
  const Literal* value = require(name, fallback.has_value());
  if (value != nullptr && !is_whole(*value)) fail_kind(name, *value, "true or false");
  return value != nullptr ? value->integer != 0 : *fallback;
}

std::int64_t NodeLowering::integer(std::string_view name, std::optional<std::int64_t> fallback) {
  const Literal* value = require(name, fallback.has_value());
  return value != nullptr ? integer_of(name, *value) : *fallback;
}

double NodeLowering::real(std::string_view name, std::optional<double> fallback) {
  const Literal* value = require(name, fallback.has_value());
  return value != nullptr ? real_of(name, *value) : *fallback;
}

std::string NodeLowering::text(std::string_view name, std::optional<std::string_view> fallback) {
  const Literal* value = require(name, fallback.has_value());
  return value != nullptr ? text_of(name, *value) : std::string(*fallback);
}

prim::Integers NodeLowering::integers(std::string_view name) { return list_of(name, find(name), integer_of); }

std::vector<double> NodeLowering::reals(std::string_view name) { return list_of(name, find(name), real_of); }

std::vector<std::string> NodeLowering::texts(std::string_view name) { return list_of(name, find(name), text_of); }

prim::Integers NodeLowering::integers(std::string_view name, std::size_t count) {
  prim::Integers values = list_of(name, require(name, count == 0), integer_of);
  if (values.size() != count)
    fail_invalid("attribute ", name, " has ", counted(values.size(), "value"), ", not ", count);
  return values;
}

GraphId NodeLowering::graph(std::string_view name) {
  const Literal& value = *require(name, false);
  if (value.kind != Kind::graph) fail_kind(name, value, "a graph of this model");
  return {static_cast<std::uint32_t>(value.integer)};
}

void NodeLowering::replace_attributes(Attributes attributes) {
  attributes_ = std::move(attributes);
  was_read_.assign(attributes_.size(), false);
}

void NodeLowering::refuse_value(std::string_view name, std::string_view value) const {
  fail_unsupported(type(), " with ", name, " \"", shortened(value, 60), "\" is not supported");
}

void NodeLowering::refuse_operator() const { fail_unsupported("the operator ", type(), " is not supported"); }

void NodeLowering::require_all_read() const {
  for (std::size_t i = 0; i < attributes_.size(); ++i) {
    const Attribute& attribute = attributes_[i];
    if (was_read_[i] || attribute.is_default || attribute.value.kind == Kind::none) continue;
    fail_unsupported("attribute ", attribute.name, " of ", type(), " is not supported");
  }
}

}  // namespace tl
