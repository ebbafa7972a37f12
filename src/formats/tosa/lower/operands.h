// What the lowerings share. The specification has two kinds of condition: one that fails in an ERROR_IF makes the graph
// invalid, and one that fails in a REQUIRE makes the result unpredictable.
#pragma once

#include <span>
#include <string_view>

#include "formats/lowering.h"

namespace tl::tosa {

struct OperatorRule {
  std::string_view name;
  void (*lower)(NodeLowering&);
};
using OperatorRules = std::span<const OperatorRule>;

// One family a file.
OperatorRules control_rules();
OperatorRules elementwise_rules();
OperatorRules movement_rules();
OperatorRules reduction_rules();
OperatorRules rescale_rules();
OperatorRules shape_rules();
OperatorRules spatial_rules();

// Whether the node is of a release before 1.0.
bool is_early(const NodeLowering& n);
// Conditions on the data are of no use to shape inference.
bool checks_data(const NodeLowering& n);
DType result_dtype(const NodeLowering& n);

Var input_of_rank(NodeLowering& n, std::size_t index, std::int64_t rank);
// The attribute `axis`, which must be one of x's.
std::int64_t axis_of(NodeLowering& n, Var x);
prim::NanMode nan_mode_of(NodeLowering& n);
// The name of an enum attribute, or its number if it has none.
std::string enum_text(NodeLowering& n, std::string_view attribute);
// Invalid if both sizes are known, and differ.
void require_same_size(std::int64_t a, std::int64_t b, std::string_view what);
void require_at_least(const prim::Integers& values, std::int64_t least, std::string_view what);

// Releases moved parameters from attributes to inputs, one after another. These take the input if there is one.
prim::Integers size_list(NodeLowering& n, std::size_t index, std::string_view attribute, std::size_t count);
Var vector_parameter(NodeLowering& n, std::size_t index, std::string_view attribute, DType dtype);
// A scalar of the type that the values are read as, which differs from theirs if they count as unsigned.
Var zero_point(NodeLowering& n, std::size_t index, std::string_view attribute, DType dtype);
// As the primitives take it: none where it can only be zero.
Var product_zero_point(NodeLowering& n, std::size_t index, std::string_view attribute, DType dtype);

// The REQUIRE that low <= x <= high.
void require_within(NodeLowering& n, Var x, std::int64_t low, std::int64_t high, std::string_view message);
// Clamps integers to the range of a narrower type, and converts them to it.
Var saturate(Builder& b, Var x, DType dtype);

}  // namespace tl::tosa
