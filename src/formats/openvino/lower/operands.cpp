#include "formats/openvino/lower/operands.h"

#include "formats/openvino/element_types.h"

namespace tl::openvino {

std::int64_t opset_of(const NodeLowering& n) {
  constexpr std::string_view prefix = "opset";
  constexpr std::int64_t extension_opset = 6;
  const std::string_view version = n.version();
  if (version == "extension" || version == "experimental") return extension_opset;
  return version.starts_with(prefix) ? parse_integer(version.substr(prefix.size())).value_or(0) : 0;
}

DType type_attribute(NodeLowering& n, std::string_view name, std::optional<std::string_view> fallback) {
  const std::string spelling = n.text(name, fallback);
  const DType dtype = element_type_named(spelling);
  if (dtype == DType::unknown) n.refuse_value(name, spelling);
  return dtype;
}

DType working_type(const Lowering& lowering, DType stated) {
  const bool is_half = stated == DType::float16 || stated == DType::bfloat16;
  return is_half && lowering.purpose() == LoweringPurpose::run ? DType::float32 : stated;
}

Var to_working_type(Lowering& lowering, Var x) {
  Builder& b = lowering.builder();
  const DType wanted = working_type(lowering, b.dtype(x));
  return wanted == b.dtype(x) ? x : b.convert(x, wanted);
}

Var scalar_input(NodeLowering& n, std::size_t index) { return n.b.reshape(n.input(index), prim::Integers{}); }

void require_neutral(NodeLowering& n, std::string_view name, double neutral) {
  if (n.real(name, neutral) != neutral) n.refuse_value(name, number_text(n.real(name)));
}

prim::Window window_of(NodeLowering& n) {
  using enum prim::Padding;
  prim::Window window{.strides = n.integers("strides"),
                      .dilations = n.integers("dilations"),
                      .pads_before = n.integers("pads_begin"),
                      .pads_after = n.integers("pads_end")};
  const std::string mode = lower_case(n.text("auto_pad", ""));
  if (mode.empty() || mode == "explicit" || mode == "notset") return window;
  window.padding = n.choice<prim::Padding>(
      "auto_pad", {{"valid", stated}, {"same_upper", same_upper}, {"auto", same_upper}, {"same_lower", same_lower}});
  window.pads_before.clear();
  window.pads_after.clear();
  return window;
}

}  // namespace tl::openvino
