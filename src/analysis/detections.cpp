#include "analysis/detections.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tl {
namespace {

using Box = std::array<double, 4>;

constexpr double lowest_score = 0.01;
constexpr double most_overlap = 0.45;
constexpr std::size_t most_candidates = 2000;
constexpr std::array<std::int64_t, 3> strides{8, 16, 32};

// The last two axes of an output whose others have length one, or a part of their columns.
struct Matrix {
  const Tensor* tensor = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t row_step = 0;
  std::size_t column_step = 1;
  std::size_t origin = 0;

  double at(std::size_t row, std::size_t column = 0) const {
    return tensor->real_at(origin + row * row_step + column * column_step);
  }
  Box box_at(std::size_t row) const { return {at(row, 0), at(row, 1), at(row, 2), at(row, 3)}; }
  Matrix transposed() const { return {tensor, columns, rows, column_step, row_step}; }
  Matrix part(std::size_t first, std::size_t count = 1) const {
    return {tensor, rows, count, row_step, column_step, origin + first * column_step};
  }
  bool all(bool (*holds)(double)) const {
    for (std::size_t index = 0; index < rows * columns; ++index) {
      if (!holds(at(index / columns, index % columns))) return false;
    }
    return true;
  }
};

bool is_class_number(double value) { return value == std::floor(value) && value >= -1 && value < 1e6; }
bool is_share(double value) { return value >= 0 && value <= 1; }

std::optional<Matrix> matrix_of(const Tensor& tensor) {
  const Dims dims = tensor.shape();
  if (dims.size() < 2 || element_count(dims.first(dims.size() - 2)) != 1) return std::nullopt;
  const auto columns = static_cast<std::size_t>(dims.back());
  return Matrix{&tensor, static_cast<std::size_t>(dims[dims.size() - 2]), columns, columns};
}

// Nearly all: a few boxes of no score may be anything.
bool are_corners(const Matrix& boxes) {
  std::size_t count = 0;
  for (std::size_t row = 0; row < boxes.rows; ++row) {
    if (boxes.at(row, 2) >= boxes.at(row, 0) && boxes.at(row, 3) >= boxes.at(row, 1)) ++count;
  }
  return count * 10 >= boxes.rows * 9;
}

Box from_center(const Box& box) {
  const auto [x, y, width, height] = box;
  return {x - width / 2, y - height / 2, x + width / 2, y + height / 2};
}

double overlap_of(const Box& a, const Box& b) {
  const auto area = [](const Box& box) { return std::max(box[2] - box[0], 0.0) * std::max(box[3] - box[1], 0.0); };
  const double shared = area({std::max(a[0], b[0]), std::max(a[1], b[1]), std::min(a[2], b[2]), std::min(a[3], b[3])});
  return shared > 0 ? shared / (area(a) + area(b) - shared) : 0;
}

Detection best_class_of(const Matrix& scores, std::size_t row) {
  Detection best{.score = -INFINITY};
  for (std::size_t column = 0; column < scores.columns; ++column) {
    if (scores.at(row, column) > best.score) best = {{}, scores.at(row, column), static_cast<std::int64_t>(column)};
  }
  return best;
}

double sum_of(const Matrix& scores, std::size_t row, double (*term)(double)) {
  double sum = 0;
  for (std::size_t column = 0; column < scores.columns; ++column) sum += term(scores.at(row, column));
  return sum;
}

class Reader {
 public:
  Reader(std::span<const Tensor* const> outputs, const ImageAxes& input) : outputs_(outputs), input_(input) {}

  // Returns whether this output holds the boxes.
  bool read(const Matrix& matrix) {
    if (matrix.columns == 4) return read_listed(matrix) || read_scored(matrix);
    return read_grid(matrix) || (matrix.columns >= 5 && matrix.columns <= 7 && read_rows(matrix));
  }

  Detections finish() && {
    std::vector<Detection>& found = result_.found;
    std::ranges::stable_sort(found, std::greater(), &Detection::score);
    found.resize(std::min(found.size(), most_candidates));
    // No box in shares of the picture reaches twice across it.
    const auto is_far = [](const Detection& each) { return std::ranges::max(each.box) > 2; };
    const bool are_pixels = std::ranges::count_if(found, is_far) * 2 > std::ssize(found);
    std::vector<Detection> kept;
    for (Detection each : found) {
      for (std::size_t side = 0; side < 4 && are_pixels; ++side) {
        each.box[side] /= static_cast<double>(side % 2 == 0 ? input_.width : input_.height);
      }
      const auto hides = [&](const Detection& other) {
        return other.label == each.label && overlap_of(other.box, each.box) > most_overlap;
      };
      if (!suppresses_ || std::ranges::none_of(kept, hides)) kept.push_back(each);
    }
    return {std::move(kept), result_.lacks_anchors};
  }

 private:
  void add(Box box, double score, double label) {
    if (score >= lowest_score && std::ranges::all_of(box, [](double side) { return std::isfinite(side); })) {
      result_.found.push_back({box, score, std::llround(label)});
    }
  }

  // The other outputs that have a row for each of these.
  std::vector<Matrix> partners_of(const Matrix& boxes) const {
    std::vector<Matrix> partners;
    for (const Tensor* output : outputs_) {
      const std::optional<Matrix> matrix = matrix_of(*output);
      if (output == boxes.tensor) continue;
      if (output->size() == boxes.rows) {
        partners.push_back({output, boxes.rows, 1, 1});
      } else if (matrix && matrix->rows == boxes.rows) {
        partners.push_back(*matrix);
      }
    }
    return partners;
  }

  std::optional<Matrix> list_beside(const Matrix& boxes, bool (*holds)(double), const Tensor* taken = nullptr) const {
    for (const Matrix& list : partners_of(boxes)) {
      if (list.columns == 1 && list.tensor != taken && list.all(holds)) return list;
    }
    return std::nullopt;
  }

  bool read_rows(const Matrix& rows) {
    const auto holds = [&](std::size_t column, bool (*test)(double)) { return rows.part(column).all(test); };
    // The other form of seven columns looks the same where a box starts at a whole x and at the top.
    const bool ends_in_score =
        rows.columns == 7 && rows.rows > 0 && rows.at(0, 3) > 2 && holds(5, is_class_number) && holds(6, is_share);
    if (rows.columns == 7 && !ends_in_score && holds(0, is_class_number) && holds(1, is_class_number) &&
        holds(2, is_share)) {
      for (std::size_t row = 0; row < rows.rows && rows.at(row, 0) == 0; ++row) {
        add(rows.part(3, 4).box_at(row), rows.at(row, 2), rows.at(row, 1));
      }
      return true;
    }
    const bool has_image = rows.columns == 7;
    const std::size_t score = has_image ? 6 : 4;
    const Matrix boxes = rows.part(has_image ? 1 : 0, 4);
    const std::optional<Matrix> labels = rows.columns == 5 ? list_beside(rows, is_class_number) : rows.part(5);
    const bool may_be_scores = rows.rows == 1 && rows.all(is_share);
    if (may_be_scores || !holds(score, is_share) || !are_corners(boxes) || (labels && !labels->all(is_class_number)))
      return false;
    for (std::size_t row = 0; row < rows.rows; ++row)
      add(boxes.box_at(row), rows.at(row, score), labels ? labels->at(row) : 0);
    return true;
  }

  bool read_listed(const Matrix& boxes) {
    const std::optional<Matrix> labels = list_beside(boxes, is_class_number);
    const std::optional<Matrix> scores = list_beside(boxes, is_share, labels ? labels->tensor : nullptr);
    if (!labels || !scores) return false;
    // TensorFlow's detectors also give a count, and put y before x.
    const auto count = std::ranges::find_if(outputs_, [&](const Tensor* output) {
      return output->size() == 1 && output != labels->tensor && output != scores->tensor;
    });
    const bool has_count = count != outputs_.end();
    for (std::size_t row = 0; row < boxes.rows && !(has_count && (*count)->real_at(0) <= static_cast<double>(row));
         ++row) {
      const Box box = boxes.box_at(row);
      add(has_count ? Box{box[1], box[0], box[3], box[2]} : box, scores->at(row), labels->at(row));
    }
    return true;
  }

  std::size_t cell_count() const {
    std::int64_t count = 0;
    for (const std::int64_t stride : strides) count += cells(input_.width, stride) * cells(input_.height, stride);
    return static_cast<std::size_t>(count);
  }
  static std::int64_t cells(std::int64_t size, std::int64_t stride) { return (size + stride - 1) / stride; }

  // RetinaFace has two squares in each cell, of 16 and 32, 64 and 128, and 256 and 512 pixels.
  std::vector<Box> face_boxes(const Matrix& offsets) const {
    std::vector<Box> boxes;
    const auto width = static_cast<double>(input_.width);
    const auto height = static_cast<double>(input_.height);
    for (const std::int64_t stride : strides) {
      const std::int64_t across = cells(input_.width, stride);
      for (std::int64_t anchor = 0; anchor < 2 * across * cells(input_.height, stride); ++anchor) {
        const auto middle = [&](std::int64_t cell) {
          return (static_cast<double>(cell) + 0.5) * static_cast<double>(stride);
        };
        const double side = static_cast<double>(stride * stride * (1 + anchor % 2)) / 4;
        const auto [x, y, wider, taller] = offsets.box_at(boxes.size());
        boxes.push_back(from_center({(middle(anchor / 2 % across) + 0.1 * x * side) / width,
                                     (middle(anchor / 2 / across) + 0.1 * y * side) / height,
                                     side * std::exp(0.2 * wider) / width, side * std::exp(0.2 * taller) / height}));
      }
    }
    return boxes;
  }

  std::vector<Box> boxes_of(const Matrix& matrix, bool has_landmarks) const {
    if (has_landmarks && matrix.rows == 2 * cell_count()) return face_boxes(matrix);
    const bool is_centered = !are_corners(matrix);
    if (is_centered && !matrix.all([](double value) { return value >= 0; })) return {};
    std::vector<Box> boxes;
    for (std::size_t row = 0; row < matrix.rows; ++row) {
      boxes.push_back(is_centered ? from_center(matrix.box_at(row)) : matrix.box_at(row));
    }
    return boxes;
  }

  bool read_scored(const Matrix& matrix) {
    std::vector<Matrix> partners = partners_of(matrix);
    if (partners.empty() || matrix.rows < 2) return false;
    const bool has_landmarks =
        partners.size() == 2 && std::ranges::contains(partners, std::size_t{10}, &Matrix::columns);
    const Matrix scores = has_landmarks ? std::ranges::min(partners, {}, &Matrix::columns) : partners[0];
    const std::vector<Box> boxes = boxes_of(matrix, has_landmarks);
    result_.lacks_anchors = boxes.empty();
    const bool are_logits = !scores.all(is_share);
    const bool sum_to_one = std::abs(sum_of(scores, 0, [](double score) { return score; }) - 1) < 0.02;
    // Of scores that exclude each other, one is for the background: SSD's first, and DETR's last.
    const bool has_background = scores.columns > 1 && (are_logits || sum_to_one);
    const std::size_t first = has_background && (!are_logits || has_landmarks) ? 1 : 0;
    const Matrix classes = scores.part(first, scores.columns - (has_background ? 1 : 0));
    for (std::size_t row = 0; row < boxes.size(); ++row) {
      Detection best = best_class_of(classes, row);
      if (are_logits) {
        const double total = sum_of(scores, row, [](double logit) { return std::exp(logit); });
        best.score = std::exp(best.score) / (has_background ? total : total + 1);
      }
      add(boxes[row], best.score, static_cast<double>(best.label) + static_cast<double>(first));
    }
    return suppresses_ = true;
  }

  // YOLO: a row for each of three anchors of a cell, with an objectness; or a column for each cell, with none.
  bool read_grid(const Matrix& matrix) {
    const bool has_objectness = matrix.rows == 3 * cell_count();
    const Matrix rows = matrix.columns == cell_count() ? matrix.transposed() : matrix;
    const std::size_t first = has_objectness ? 5 : 4;
    if ((!has_objectness && rows.rows != cell_count()) || rows.columns <= first) return false;
    if (!rows.part(4, rows.columns - 4).all(is_share)) return false;
    for (std::size_t row = 0; row < rows.rows; ++row) {
      const Detection best = best_class_of(rows.part(first, rows.columns - first), row);
      add(from_center(rows.box_at(row)), best.score * (has_objectness ? rows.at(row, 4) : 1),
          static_cast<double>(best.label));
    }
    return suppresses_ = true;
  }

  std::span<const Tensor* const> outputs_;
  ImageAxes input_;
  Detections result_;
  bool suppresses_ = false;
};

}  // namespace

std::optional<Detections> detections_in(std::span<const Tensor* const> outputs, const ImageAxes& input) {
  for (const Tensor* output : outputs) {
    const std::optional<Matrix> matrix = matrix_of(*output);
    Reader reader(outputs, input);
    if (matrix && reader.read(*matrix)) return std::move(reader).finish();
  }
  return std::nullopt;
}

}  // namespace tl
