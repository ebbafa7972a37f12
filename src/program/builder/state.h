// What the files of the Builder share.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>

#include "program/builder.h"
#include "program/evaluator.h"

namespace tl {

struct Builder::State {
  static constexpr std::uint32_t nowhere = 0xFFFFFFFF;

  // What the Builder knows of a variable, beside its type.
  struct Notes {
    prim::BlockIndex block = nowhere;  // Of its instruction, if it has one.
    std::uint32_t position = 0;
    bool is_constant = false;
    bool was_evaluated = false;
    std::shared_ptr<const PartialTensor> elements;
  };

  Program program;
  std::vector<Notes> notes;
  std::unordered_map<std::string, std::uint32_t> slots;
  prim::BlockIndex block = 0;
  NodeId node;

  // `invalid` for none.
  const TensorType& type(Var x) const;
  Var add_variable(TensorType type);
  Vars append(Primitive primitive, Vars inputs, std::vector<TensorType> types);
  // Null for a parameter or a constant. Valid until the next append.
  const Instruction* producer(Var x) const;
  // Null if none is known.
  const PartialTensor* elements(Var x);
  std::vector<OperandFacts> facts_of(const Vars& inputs) const;
  std::uint32_t slot_of(std::string_view name);

  // Adds a block, with `write` as its content.
  prim::BlockIndex write_block(const std::vector<TensorType>& parameters, const WriteBlock& write);

  // The same result with fewer or later transposes, or none.
  Var without_transposes(Builder& b, const Primitive& primitive, const Vars& inputs, const TensorType& result) const;
};

}  // namespace tl
