// What the rule for one MSL2 primitive works with. Rules compute on real numbers: quantised inputs are dequantised on
// the way in, and the fused activation and the quantisation of each result follow the rule.
#pragma once

#include <span>
#include <string_view>
#include <unordered_map>

#include "formats/lowering.h"
#include "program/composite/axes.h"

namespace tl::mslite {

// What some values stand for beyond their own elements, by value index.
struct HiddenValues {
  std::unordered_map<std::uint32_t, Var> reals;   // Of int8 values whose scales exist only at run time.
  std::unordered_map<std::uint32_t, Var> arrays;  // The stacked entries behind the handle of a TensorArray.
};

class Operation {
 public:
  // `added_inputs` follow the node's own. They stand for what an old operator kept in attributes.
  Operation(NodeLowering& node, HiddenValues& hidden, Vars added_inputs);

  NodeLowering& n;
  Builder& b;

  std::size_t input_count() const { return n.input_count() + added_inputs_.size(); }
  // Quantised and float16 inputs come as float32.
  Var input(std::size_t index);
  Var optional_input(std::size_t index) { return index < input_count() ? input(index) : Var{}; }
  // Those from `first` on, in one type.
  Vars inputs(std::size_t first = 0);
  Var input_as(std::size_t index, DType dtype) { return b.convert(input(index), dtype); }
  // As a list of int64, whatever its rank and type.
  Var list_input(std::size_t index) { return b.reshape(input_as(index, DType::int64), {-1}); }
  // The integers of a constant input if the node has it, else those of the attribute, rows joined.
  prim::Integers integers_from(std::size_t index, std::string_view attribute);

  // For a rule that has applied the node's activation itself.
  void skip_activation() { is_activated_ = true; }
  void remember_reals_of_output(Var reals) { hidden_.reals[n.output_value().index] = reals; }
  void note_array(Var entries) { hidden_.arrays[n.output_value().index] = entries; }
  // The entries behind the handle that is the first input.
  Var& array();
  void finish(Vars results);

 private:
  HiddenValues& hidden_;
  Vars added_inputs_;
  bool keeps_stored_numbers_ = false;
  bool is_activated_ = false;
};

struct Rule {
  std::string_view primitive;
  Vars (*lower)(Operation&);
};
using Rules = std::span<const Rule>;

// One for each file of this folder that lowers a family of primitives.
Rules custom_rules();
Rules detection_rules();
Rules elementwise_rules();
Rules image_rules();
Rules indexing_rules();
Rules layer_rules();
Rules movement_rules();
Rules normalization_rules();
Rules quantization_rules();
Rules random_rules();
Rules recurrent_rules();
Rules reduction_rules();
Rules shape_rules();
Rules signal_rules();
Rules sparse_rules();
Rules tensor_list_rules();
Rules variable_rules();
// For the operators of the old schema that have no successor.
Rules retired_rules();

// Says what kind of operator it is.
[[noreturn]] void refuse_primitive(const NodeLowering& n);

// By the node's `activation_type`.
Var activate(NodeLowering& n, Var x);

// Indices and sizes are int32 in MindSpore Lite.
inline Var as_int32(Builder& b, Var x) { return b.convert(x, DType::int32); }

// Entries 0, 2, 4... and 1, 3, 5... of a list of (before, after) pairs.
std::pair<prim::Integers, prim::Integers> unzip(const prim::Integers& pairs);

}  // namespace tl::mslite
