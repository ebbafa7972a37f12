#include "api/render.h"

#include <array>
#include <cmath>
#include <cstdio>

#include "core/error.h"
#include "core/text.h"
#include "formats/format.h"
#include "scene/svg.h"

namespace tl {
namespace {

// Each is a read of its own.
constexpr std::size_t most_constants_read = 1000;
constexpr std::int64_t most_integers_shown = 5;

bool is_worth_showing(const Model& model, const Value& value) {
  if (!value.is_constant || !value.has_rank || !value.quantization.scales.empty()) return false;
  const std::int64_t count = known_element_count(model[value.shape]).value_or(0);
  return count == 1 || (count > 1 && count <= most_integers_shown && is_integer(value.dtype) && value.shape.count == 1);
}

// A box has room for four digits.
std::string brief_text(const Tensor& tensor, std::size_t index) {
  const std::string exact = tensor.text_at(index);
  if (!is_real(tensor.dtype()) || exact.size() <= 7 || !std::isfinite(tensor.real_at(index))) return exact;
  std::array<char, 16> digits{};
  std::snprintf(digits.data(), digits.size(), "%.4g", tensor.real_at(index));
  return digits.data();
}

}  // namespace

ConstantTexts small_constants_of(const Document& document) {
  const Model& model = document.model;
  ConstantTexts texts;
  std::size_t reads = 0;
  for (ValueId id{0}; id.index < model.values().size() && reads < most_constants_read; ++id.index) {
    if (!is_worth_showing(model, model[id])) continue;
    ++reads;
    try {
      const Tensor tensor = document.format->read_constant(document, id);
      std::vector<std::string> elements;
      for (std::size_t index = 0; index < tensor.size(); ++index) elements.push_back(brief_text(tensor, index));
      texts[id] = join(elements, ", ");
    } catch (const Error&) {
      continue;  // The checks say why.
    }
  }
  return texts;
}

std::string render_svg(const Model& model, const SceneOptions& options, const Palette& palette,
                       const ConstantTexts& constants) {
  if (model.graphs().empty()) fail_usage("this file is a table, and has no graph to draw");
  return svg_of(build_scene(model, options, constants), palette);
}

}  // namespace tl
