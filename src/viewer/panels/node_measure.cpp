#include "viewer/panels/node_measure.h"

#include <algorithm>
#include <cmath>

#include "viewer/ui/context.h"

namespace tl {
namespace {

// Between a measure's numbers and the shares of the colour scale.
class Ramp {
 public:
  explicit Ramp(const NodeMeasure& measure) : scale_(measure.scale) {
    for (const double number : measure.by_node) {
      if (!std::isfinite(warped(number))) continue;
      low_ = std::min(low_, warped(number));
      high_ = std::max(high_, warped(number));
    }
    if (scale_ == NodeMeasure::Scale::square_root) low_ = 0;
  }

  bool is_empty() const { return high_ < low_; }
  bool is_flat() const { return high_ == low_; }
  float share_of(double number) const {
    return is_flat() ? 0 : static_cast<float>(std::clamp((warped(number) - low_) / (high_ - low_), 0.0, 1.0));
  }
  double number_at(double share) const {
    const double place = std::lerp(low_, high_, share);
    if (scale_ == NodeMeasure::Scale::linear) return place;
    return scale_ == NodeMeasure::Scale::square_root ? place * place : std::exp(place);
  }

 private:
  double warped(double number) const {
    if (scale_ == NodeMeasure::Scale::linear) return number;
    return scale_ == NodeMeasure::Scale::square_root ? std::sqrt(number) : std::log(number);
  }

  NodeMeasure::Scale scale_;
  double low_ = INFINITY;
  double high_ = -INFINITY;
};

std::vector<Color> colors_of(const NodeMeasure& measure, const Ramp& ramp, const Scene& scene) {
  std::vector<double> numbers(scene.boxes.size(), NAN);
  for (NodeId node{0}; node.index < measure.by_node.size(); ++node.index) {
    const BoxId box = scene.box_of(node);
    const double number = measure.by_node[node.index];
    // A constant that is drawn as a row of its consumer does not speak for it.
    if (!box || std::isnan(number) || (!scene[box].is_fold() && scene[box].node != node)) continue;
    double& shown = numbers[box.index];
    shown = measure.adds_up && !std::isnan(shown) ? shown + number : std::fmax(shown, number);
  }
  std::vector<Color> colors(numbers.size());
  std::ranges::transform(numbers, colors.begin(), [&](double number) {
    return std::isnan(number) || ramp.is_empty() ? Color{} : ui::theme().palette->heat(ramp.share_of(number));
  });
  return colors;
}

}  // namespace

Painting painting_of(const NodeMeasure& measure) {
  const Ramp ramp(measure);
  Painting painting{.title = measure.title,
                    .colors_of = [measure, ramp](const Scene& scene) { return colors_of(measure, ramp, scene); }};
  for (const float share : {0.0F, 0.5F, 1.0F}) {
    if (ramp.is_empty() || (ramp.is_flat() && share > 0)) break;
    painting.legend.emplace_back([share] { return ui::theme().palette->heat(share); },
                                 measure.text_of(ramp.number_at(share)));
  }
  return painting;
}

}  // namespace tl
