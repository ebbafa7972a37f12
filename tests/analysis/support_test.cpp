#include "analysis/support.h"

#include "analysis/sketch.h"
#include "formats/opinfo/opinfo_format.h"
#include "support/testing.h"

namespace tl {
namespace {

using testing::Sketch;

constexpr std::string_view vendor_list = R"({
  "Conv2D": {"input0": {"name": "x", "dtype": "float16,float", "format": "NC1HWC0"},
             "input1": {"name": "filter", "dtype": "float16,float"}, "output0": {"name": "y", "dtype": "float16,float"}},
  "BiasAdd": {"input0": {"dtype": "float"}, "input1": {"dtype": "float"}, "output0": {"dtype": "float"}},
  "Relu": {"input0": {"dtype": "float"}, "output0": {"dtype": "float"}, "needCheckSupport": {"flag": "true"}},
  "Add": {"input0": {"name": "a", "dtype": "int8,float,int8"}, "input1": {"name": "b", "dtype": "int8,int8,float"},
          "output0": {"name": "y", "dtype": "int8,float,float"}},
  "Mul": {"input0": {"dtype": "float"}, "input1": {"dtype": "float"}, "output0": {"dtype": "float"}, "dynamicFormat": {"flag": "True"}},
  "ConcatD": {"input0": {"paramType": "dynamic", "dtype": "float"}, "output0": {"dtype": "float"}},
  "ReduceMeanD": {"input0": {"dtype": "float"}, "output0": {"dtype": "float"}},
  "Cos": {"opInfo": {}}
})";

NodeSupport judged(std::string_view type, std::string_view inputs, std::string_view attributes = "{}") {
  static const Catalog catalog = load_catalog("mslite");
  Sketch sketch;
  sketch.constant("w", DType::float32, {1});
  sketch.constant("axes", DType::int32, {1});
  sketch.constant("packed", DType::int8, {1}).quantization.scales = sketch.model.add_range<double>({0.5});
  sketch.model[sketch.value("untyped")].dtype = DType::unknown;
  sketch.node(type, inputs, "y", attributes);
  const Document list = decode_document(opinfo_format(), memory_source("aic.json", vendor_list));
  return support_of(sketch.finish(), catalog, list.model).front();
}

TEST_CASE("a fused node is listed if all that it stands for is") {
  const NodeSupport conv = judged("Conv2DFusion", "x, w, w", R"({"activation_type": "RELU"})");
  CHECK(conv.verdict == Verdict::listed);
  CHECK(conv.entry == 0U);
  CHECK(conv.row == "x float NC1HWC0, filter float → y float");
  CHECK(conv.reason.contains("after conversion to NC1HWC0; a row of BiasAdd (TBE) matches"));
  CHECK(conv.reason.contains("needCheckSupport"));
  const NodeSupport clipped = judged("Conv2DFusion", "x, w, w", R"({"activation_type": "RELU6"})");
  CHECK(clipped.verdict == Verdict::not_listed);
  CHECK(clipped.reason == "the file has no entry for ReLU6 or Relu6");
}

TEST_CASE("cells of different rows are never mixed") {
  const NodeSupport add = judged("AddFusion", "x, w");
  CHECK(add.verdict == Verdict::not_listed);
  CHECK(add.reason == "no row of Add (TBE) is float32, float32 → float32");
  CHECK(add.row == "a float, b int8 → y float");
}

TEST_CASE("operands are lined up as the kernel takes them") {
  CHECK(judged("Conv2DFusion", "x, packed").verdict == Verdict::listed);
  CHECK(judged("Concat", "x, x, w").verdict == Verdict::listed);
  CHECK(judged("ReduceFusion", "x, axes", R"({"mode": "ReduceMean"})").verdict == Verdict::listed);
  CHECK(judged("ReduceFusion", "x, axes", R"({"mode": "ReduceSum"})").verdict == Verdict::not_listed);
  CHECK(judged("Activation", "x", R"({"activation_type": "RELU"})").verdict == Verdict::listed);
}

TEST_CASE("what cannot be told is unknown") {
  CHECK(judged("Custom", "x").verdict == Verdict::unknown);
  CHECK(judged("Activation", "x", R"({"activation_type": "HARD_TANH"})").verdict == Verdict::unknown);
  CHECK(judged("ReduceFusion", "x, computed_axes", R"({"mode": "ReduceMean"})").verdict == Verdict::unknown);
  CHECK(judged("AddFusion", "x, untyped").verdict == Verdict::unknown);
  CHECK(judged("MulFusion", "x, w").verdict == Verdict::unknown);
  CHECK(judged("Cos", "x").verdict == Verdict::unknown);
}

TEST_CASE("a model is no list of registrations") { CHECK_FAILS(support_of({}, {}, {}), "usage", "registrations"); }

}  // namespace
}  // namespace tl
