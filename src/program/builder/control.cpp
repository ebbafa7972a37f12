#include <algorithm>
#include <utility>

#include "program/builder/state.h"
#include "program/rules/operands.h"

namespace tl {
namespace {

// The most that holds for values of both types.
TensorType joined(TensorType a, const TensorType& b, std::string_view what) {
  if (a.dtype == DType::unknown) a.dtype = b.dtype;
  if (b.dtype != DType::unknown && a.dtype != b.dtype) {
    fail_invalid(what, " is ", name_of(a.dtype), " at one time and ", name_of(b.dtype), " at another");
  }
  if (!a.shape || !b.shape || a.shape->size() != b.shape->size()) return {a.dtype, std::nullopt};
  for (std::size_t axis = 0; axis < a.shape->size(); ++axis) {
    if ((*a.shape)[axis] != (*b.shape)[axis]) (*a.shape)[axis] = unknown_dim;
  }
  return a;
}

void require_single(const TensorType& type, rules::Elements allowed) {
  const OperandFacts facts{.type = &type};
  rules::Operands(std::span(&facts, 1)).require_one_element(0, allowed, "the condition");
}

}  // namespace

Vars Builder::branch(Var selector, std::size_t count, const WriteBranch& write) {
  require_single(type(selector), rules::Elements::integer_or_boolean);
  if (count == 0) fail_invalid("there is no branch to take");
  // A branch that the shapes rule out is often not valid for them.
  if (const std::optional<Tensor> known = known_tensor(selector)) {
    const std::int64_t taken = known->integer_at(0);
    if (taken >= 0 && std::cmp_less(taken, count)) return write(static_cast<std::size_t>(taken));
  }
  prim::Branch choice;
  std::vector<TensorType> types;
  for (std::size_t i = 0; i < count; ++i) {
    choice.blocks.push_back(state_->write_block({}, [&](const Vars&) { return write(i); }));
    const Vars& results = state_->program.blocks[choice.blocks.back()].results;
    if (i > 0 && results.size() != types.size()) {
      fail_invalid("one branch has ", counted(types.size(), "result"), " and another ", results.size());
    }
    types.resize(results.size());
    for (std::size_t k = 0; k < results.size(); ++k) {
      types[k] = i == 0 ? type(results[k]) : joined(types[k], type(results[k]), "a result of the branches");
    }
  }
  return state_->append(std::move(choice), {selector}, std::move(types));
}

Vars Builder::while_loop(const Vars& initial, const WriteBlock& condition, const WriteBlock& body,
                         std::vector<prim::Scan> scans) {
  Program& program = state_->program;
  const std::size_t blocks_before = program.blocks.size();
  const std::size_t bindings_before = program.bindings.size();
  std::vector<TensorType> types;
  for (const Var x : initial) types.push_back(type(x));

  prim::While loop{.scans = std::move(scans)};
  Vars results;
  // Each round forgets a dimension or a rank, so the rounds come to an end.
  for (bool has_changed = true; has_changed;) {
    program.blocks.resize(blocks_before);
    program.bindings.resize(bindings_before);
    loop.body = state_->write_block(types, body);
    results = program.blocks[loop.body].results;
    if (results.size() != initial.size() + loop.scans.size()) {
      fail_invalid("the loop's body has ", counted(results.size(), "result"), ", not ",
                   initial.size() + loop.scans.size());
    }
    has_changed = false;
    for (std::size_t i = 0; i < types.size(); ++i) {
      const TensorType next = joined(types[i], type(results[i]), "a value that the loop carries");
      has_changed |= std::exchange(types[i], next) != next;
    }
  }
  loop.condition = state_->write_block(types, condition);
  const Vars& verdict = program.blocks[loop.condition].results;
  if (verdict.size() != 1) fail_invalid("the loop's condition has ", counted(verdict.size(), "result"));
  require_single(type(verdict.front()), rules::Elements::boolean);

  for (prim::Scan& scan : loop.scans) {
    const Var part = results[types.size()];
    scan.axis = normalized_axis(scan.axis, rank(part));
    types.push_back(type(part));
    (*types.back().shape)[static_cast<std::size_t>(scan.axis)] = unknown_dim;
  }
  return state_->append(std::move(loop), initial, std::move(types));
}

Vars Builder::repeat(Var count, const Vars& initial, const WriteStep& body, std::vector<prim::Scan> scans) {
  const Var steps = reshape(convert(count, DType::int64), {});
  Vars counted_initial{index(0)};
  counted_initial.insert(counted_initial.end(), initial.begin(), initial.end());
  Vars last_results;
  Vars outputs = while_loop(
      counted_initial, [&](const Vars& carried) { return Vars{less(carried.front(), steps)}; },
      [&](const Vars& carried) {
        last_results = body(carried.front(), Vars(carried.begin() + 1, carried.end()));
        last_results.insert(last_results.begin(), add(carried.front(), 1));
        return last_results;
      },
      scans);
  if (const std::optional<Tensor> known = known_tensor(steps)) {
    for (std::size_t i = 0; i < scans.size(); ++i) {
      const std::size_t position = counted_initial.size() + i;
      TensorType whole = type(last_results[position]);
      std::int64_t& size = (*whole.shape)[static_cast<std::size_t>(axis(last_results[position], scans[i].axis))];
      size = rules::product(size, std::max<std::int64_t>(known->integer_at(0), 0));
      refine(outputs[position], whole);
    }
  }
  outputs.erase(outputs.begin());
  return outputs;
}

void Builder::require(Var condition, std::string_view message, ErrorKind kind) {
  emit_all(prim::Require{kind, std::string(message)}, {condition});
}

Var Builder::read_state(std::string_view name, TensorType stated, Var initial) {
  if (initial) stated = joined(std::move(stated), type(initial), "a state");
  const prim::ReadState read{state_->slot_of(name)};
  return state_->append(read, initial ? Vars{initial} : Vars{}, {std::move(stated)}).front();
}

void Builder::write_state(std::string_view name, Var x) {
  state_->type(x);
  state_->append(prim::WriteState{state_->slot_of(name)}, {x}, {});
}

}  // namespace tl
