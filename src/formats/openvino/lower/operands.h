// What the rules share in reading a layer.
#pragma once

#include "formats/lowering.h"
#include "program/composite/axes.h"

namespace tl::openvino {

// 8 for "opset8", 0 for a layer of IR 2 to 7, and 6 for "extension" and "experimental", as OpenVINO takes them.
std::int64_t opset_of(const NodeLowering& n);

// The element type that an attribute names.
DType type_attribute(NodeLowering& n, std::string_view name, std::optional<std::string_view> fallback = {});

// A run holds float16 and bfloat16 tensors as float32, as OpenVINO does on a CPU. Rules never meet those types in their
// inputs; only a Convert and the outputs of an IR 11 round to them.
DType working_type(const Lowering& lowering, DType stated);
Var to_working_type(Lowering& lowering, Var x);

// An operand of one element, of any rank, as a scalar.
Var scalar_input(NodeLowering& n, std::size_t index);

// For a setting of the source framework that old converters wrote: it passes only at the value that has no effect.
void require_neutral(NodeLowering& n, std::string_view name, double neutral = 0);

// From strides, dilations, pads_begin, pads_end and auto_pad.
prim::Window window_of(NodeLowering& n);

}  // namespace tl::openvino
