// What runs: every format lowers to this. Each variable is defined once, before its uses.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/model_records.h"
#include "core/tensor.h"
#include "program/primitive.h"

namespace tl {

using LoadTensor = std::function<Tensor()>;

// A block's parameter, an instruction's output, or a constant. Constants belong to no block.
struct Variable {
  // In a Program for a run the dtype is always known, and so is the shape, unless it depends on data or on a loop.
  TensorType type;
  // Set for a constant only. It reads the file each time, and gives exactly `type`.
  LoadTensor load;
};
using Var = Id<Variable>;
using Vars = std::vector<Var>;

struct Instruction {
  Primitive primitive;
  Vars inputs;  // None for an optional operand that is left out.
  Vars outputs;
  NodeId node;  // The node of the Model that it is part of.
};

// Instructions are in an order in which they can run. Many are dead: shape arithmetic, and transposes that cancelled.
// Those whose inputs are all constant, such as the transposing or dequantising of weights, are left for the runtime to
// fold.
struct Block {
  Vars parameters;
  std::vector<Instruction> instructions;
  Vars results;  // They may be parameters, constants or variables of an enclosing block, and may repeat.
};

// The variable that holds a value of the Model, in the Model's own layout. One may hold several.
struct Binding {
  ValueId value;
  Var variable;
};

// Its loaders refer to the Document that it was lowered from.
struct Program {
  std::vector<Variable> variables;
  std::vector<Block> blocks;     // The first is the entry.
  std::vector<ValueId> inputs;   // One for each parameter of the entry.
  std::vector<ValueId> outputs;  // One for each of its results.
  std::vector<Binding> bindings;
  std::vector<std::string> states;  // The names of the slots.

  const Variable& operator[](Var variable) const { return variables[variable.index]; }
};

// The blocks that a Branch or While runs; none for the other primitives.
std::vector<prim::BlockIndex> blocks_of(const Primitive& primitive);

}  // namespace tl
