// The default boxes of a single-shot detector: the same few around each cell of a grid.
#include <algorithm>
#include <cmath>
#include <limits>

#include "formats/openvino/lower/operands.h"
#include "formats/openvino/lower/rules.h"
#include "program/composite/arrange.h"
#include "program/composite/prior_limits.h"

namespace tl::openvino {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

// The boxes of one cell, four corners each.
class CellBoxes {
 public:
  // In pixels, from the cell's centre. A box that is cropped does not reach outside the image.
  void add(double width, double height, double x = 0, double y = 0, bool is_cropped = false) {
    require_prior_count((corners_.size() / 4) + 1);
    corners_.insert(corners_.end(), {x - width / 2, y - height / 2, x + width / 2, y + height / 2});
    const double low = is_cropped ? 0 : -unbounded;
    const double high = is_cropped ? 1 : unbounded;
    lowest_.insert(lowest_.end(), {low, low, -unbounded, -unbounded});
    highest_.insert(highest_.end(), {unbounded, unbounded, high, high});
  }

  // `centers` is [height, width, 1, 4], and `image` its width, height, width and height.
  Var around(Builder& b, Var centers, Var image) const {
    const auto table = [&](const std::vector<double>& values) {
      return b.constant(Tensor::of_reals(DType::float32, {std::ssize(values) / 4, 4}, values));
    };
    const Var boxes = b.divide(b.add(centers, table(corners_)), image);
    return b.minimum(b.maximum(boxes, table(lowest_)), table(highest_));
  }

 private:
  std::vector<double> corners_;
  std::vector<double> lowest_;
  std::vector<double> highest_;
};

struct Grid {
  double step_x = 0;  // With both 0, the cells divide the image.
  double step_y = 0;
  double offset = 0.5;
};

// Height and width. Before the opsets, the operands were the feature map and the image themselves.
Var sizes_of(NodeLowering& n, std::size_t input) {
  return n.b.reshape(opset_of(n) == 0 ? n.b.sizes_of(n.input(input), {2, 3}) : n.input(input), {2});
}

void set_priors(NodeLowering& n, const CellBoxes& boxes, const Grid& grid) {
  Builder& b = n.b;
  for (const char* name : {"img_size", "img_h", "img_w"}) require_neutral(n, name);
  const auto floats = [&](const std::vector<double>& values) {
    return b.constant(Tensor::of_reals(DType::float32, {std::ssize(values)}, values));
  };
  const auto for_corners = [&](Var sizes) {
    return b.gather(b.convert(sizes, DType::float32), b.list({1, 0, 1, 0}), 0);
  };
  const Var cells = sizes_of(n, 0);
  const Var image = for_corners(sizes_of(n, 1));
  const Var steps = grid.step_x == 0 && grid.step_y == 0 ? b.divide(image, for_corners(cells))
                                                         : floats({grid.step_x, grid.step_y, grid.step_x, grid.step_y});
  const auto places = [&](std::int64_t axis) {
    return along_axis(b, b.convert(b.iota(b.slice(cells, 0, axis, axis + 1)), DType::float32), axis, 4);
  };
  const Var cell = b.select(b.equal(floats({1, 0, 1, 0}), 1), places(1), places(0));
  Var priors = boxes.around(b, b.multiply(b.add(cell, grid.offset), steps), image);
  if (n.boolean("clip", false)) priors = b.clamp(priors, 0, 1);

  std::vector<double> variances = n.reals("variance");
  if (variances.empty()) variances = {0.1};
  const Var rows = stack(b, {priors, b.broadcast(floats(variances), b.shape_of(priors))}, 0);
  n.set_output(opset_of(n) == 0 ? b.convert(b.reshape(rows, {1, 2, -1}), b.dtype(n.input(0)))
                                : b.reshape(rows, {2, -1}));
}

// The distinct ratios, the first of which is 1.
std::vector<double> aspect_ratios(NodeLowering& n) {
  const bool flips = n.boolean("flip", false);
  const std::vector<double> stated = n.reals("aspect_ratio");
  require_ratio_count(stated.size());
  std::vector<double> ratios{1};
  for (const double ratio : stated) {
    if (std::ranges::any_of(ratios, [&](double known) { return std::abs(known - ratio) < 1e-6; })) continue;
    ratios.push_back(ratio);
    if (flips) ratios.push_back(1 / ratio);
  }
  return ratios;
}

// For each fixed size and ratio, a square of `density` boxes a side. Their places are in whole pixels.
void add_dense_boxes(NodeLowering& n, std::vector<double> ratios, CellBoxes& boxes) {
  const std::vector<double> sizes = n.reals("fixed_size");
  const std::vector<double> densities = n.reals("density");
  if (const std::vector<double> fixed = n.reals("fixed_ratio"); !fixed.empty()) ratios = fixed;
  if (densities.size() != sizes.size()) fail_unsupported("densities that are not one for each fixed size");
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const double density = std::floor(densities[i]);
    if (!(density >= 1)) fail_invalid("a density is ", densities[i], ", but must be at least 1");
    const double shift = std::floor(sizes[i] / density);
    const double first = shift / 2 - std::floor(sizes[i] / 2);
    for (const double ratio : ratios) {
      for (int row = 0; row < density; ++row) {
        for (int column = 0; column < density; ++column) {
          boxes.add(sizes[i] * std::sqrt(ratio), sizes[i] / std::sqrt(ratio), first + column * shift,
                    first + row * shift, true);
        }
      }
    }
  }
}

void lower_prior_box(NodeLowering& n) {
  for (const char* name : {"step_h", "step_w"}) require_neutral(n, name);
  std::vector<double> sizes = n.reals("min_size");
  const std::vector<double> max_sizes = n.reals("max_size");
  const std::vector<double> ratios = aspect_ratios(n);
  const bool scales_all = n.boolean("scale_all_sizes", true);
  const bool max_comes_first = n.boolean("min_max_aspect_ratios_order", true);
  double step = n.real("step", 0);
  // MXNet's sizes and step are shares of the image's height.
  if (!scales_all) {
    const double height = n.b.reals(sizes_of(n, 1)).front();
    step = step == -1 ? height / n.b.reals(sizes_of(n, 0)).front() : step * height;
    for (double& size : sizes) size *= height;
  }
  CellBoxes boxes;
  add_dense_boxes(n, ratios, boxes);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const auto add_larger = [&] {
      if (scales_all && i < max_sizes.size())
        boxes.add(std::sqrt(sizes[i] * max_sizes[i]), std::sqrt(sizes[i] * max_sizes[i]));
    };
    boxes.add(sizes[i], sizes[i]);
    if (max_comes_first) add_larger();
    const double size = scales_all ? sizes[i] : sizes.front();
    for (std::size_t k = 1; k < ratios.size() && (scales_all || i + 1 == sizes.size()); ++k) {
      boxes.add(size * std::sqrt(ratios[k]), size / std::sqrt(ratios[k]));
    }
    if (!max_comes_first) add_larger();
  }
  const double offset = n.real("offset");
  set_priors(n, boxes, {step, step, step == 0 ? 0.5 : offset});
}

void lower_prior_box_clustered(NodeLowering& n) {
  n.ignore({"flip"});
  const std::vector<double> widths = n.reals("width");
  const std::vector<double> heights = n.reals("height");
  if (widths.size() != heights.size())
    fail_invalid(counted(widths.size(), "width"), " for ", counted(heights.size(), "height"));
  CellBoxes boxes;
  for (std::size_t i = 0; i < widths.size(); ++i) boxes.add(widths[i], heights[i]);
  const double step = n.real("step", 0);
  const auto step_along = [&](std::string_view name) { return n.real(name, 0) == 0 ? step : n.real(name); };
  set_priors(n, boxes, {step_along("step_w"), step_along("step_h"), n.real("offset")});
}

constexpr auto prior_boxes_operators = std::to_array<Rule>({
    {"PriorBox", lower_prior_box},
    {"PriorBoxClustered", lower_prior_box_clustered},
});

}  // namespace

Rules prior_box_rules() { return prior_boxes_operators; }

}  // namespace tl::openvino
