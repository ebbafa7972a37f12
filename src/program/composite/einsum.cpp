// Operands are multiplied from left to right, each pair as one batched matrix product.
#include <algorithm>
#include <string>

#include "core/limits.h"
#include "program/composite/layers.h"
#include "program/shape_rules.h"

namespace tl {
namespace {

using prim::Integers;

// One label for each axis. Those of an ellipsis are the characters below the letters, counted from its last axis.
struct Labelled {
  Var x;
  std::string labels;
};

bool is_letter(char label) { return (label >= 'a' && label <= 'z') || (label >= 'A' && label <= 'Z'); }

std::string ellipsis_labels(std::int64_t count) {
  std::string labels;
  for (std::int64_t i = count; i > 0; --i) labels += static_cast<char>(i);
  return labels;
}

std::string labels_of(std::string_view term, std::int64_t ellipsis_rank) {
  std::string labels(term);
  const std::size_t ellipsis = labels.find("...");
  if (ellipsis != std::string::npos) labels.erase(ellipsis, 3);
  if (!std::ranges::all_of(labels, is_letter) || labels.size() > limits::rank) {
    fail_invalid("\"", shortened(term, 60), "\" is not a list of axes");
  }
  if (ellipsis != std::string::npos) labels.insert(ellipsis, ellipsis_labels(ellipsis_rank));
  return labels;
}

Integers axes_of(const Labelled& operand, std::string_view labels) {
  Integers axes;
  for (const char label : labels) axes.push_back(static_cast<std::int64_t>(operand.labels.find(label)));
  return axes;
}

Shape sizes_of(Builder& b, const Labelled& operand, std::string_view labels) {
  Shape sizes;
  for (const std::int64_t axis : axes_of(operand, labels)) sizes.push_back(b.dim(operand.x, axis));
  return sizes;
}

std::string only(std::string labels, const std::function<bool(char)>& keeps) {
  std::erase_if(labels, [&](char label) { return !keeps(label); });
  return labels;
}

Labelled diagonal_of(Builder& b, Labelled operand) {
  for (std::size_t first = 0; first < operand.labels.size();) {
    const char label = operand.labels[first];
    const std::size_t second = operand.labels.find(label, first + 1);
    if (second == std::string::npos) {
      ++first;
      continue;
    }
    const Var x = b.move_axis(b.move_axis(operand.x, static_cast<std::int64_t>(second), -1),
                              static_cast<std::int64_t>(first), -1);
    Shape shape = b.static_shape(x);
    const std::int64_t size = shape.back();
    shape.pop_back();
    if (shape.back() != size) fail_invalid("the axes named ", label, " differ in size");
    shape.back() = size * size;
    operand.x = b.slice(b.reshape(x, shape), -1, 0, slice_end, size + 1);
    operand.labels.erase(second, 1).erase(first, 1).push_back(label);
  }
  return operand;
}

Labelled summed_to(Builder& b, const Labelled& operand, std::string_view needed) {
  const std::string dropped = only(operand.labels, [&](char label) { return !needed.contains(label); });
  if (dropped.empty()) return operand;
  return {b.reduce(prim::ReduceOp::sum, operand.x, axes_of(operand, dropped), false),
          only(operand.labels, [&](char label) { return needed.contains(label); })};
}

Labelled contracted(Builder& b, Labelled left, Labelled right, const std::string& needed) {
  left = summed_to(b, left, needed + right.labels);
  right = summed_to(b, right, needed + left.labels);
  const std::string shared = only(left.labels, [&](char label) { return right.labels.contains(label); });
  const std::string batch = only(shared, [&](char label) { return needed.contains(label); });
  const std::string inner = only(shared, [&](char label) { return !needed.contains(label); });
  const Shape inner_sizes = broadcast_shapes(sizes_of(b, left, inner), sizes_of(b, right, inner));
  Labelled result{.labels = batch};
  std::vector<IntegerList> free_sizes;
  const auto matrix = [&](const Labelled& operand) {
    const std::string free = only(operand.labels, [&](char label) { return !shared.contains(label); });
    const Var sizes = b.sizes_of(operand.x, axes_of(operand, free));
    result.labels += free;
    free_sizes.emplace_back(sizes);
    Var x = b.transpose(operand.x, axes_of(operand, batch + free + inner));
    if (sizes_of(b, operand, inner) != inner_sizes) x = b.broadcast(x, inner_sizes);
    const Var count = free.empty() ? b.list({1}) : b.reduce(prim::ReduceOp::product, sizes, {0}, true);
    return b.reshape(
        x, b.join_lists({b.sizes_of(operand.x, axes_of(operand, batch)), count, {element_count(inner_sizes)}}));
  };
  const Var rows = matrix(left);
  const Var product = matmul(b, rows, matrix(right), false, true);
  result.x = b.reshape(product, b.join_lists({b.slice(b.shape_of(product), 0, 0, -2), b.join_lists(free_sizes)}));
  return result;
}

}  // namespace

Var einsum(Builder& b, std::string_view equation, const Vars& operands) {
  const std::string text = only(std::string(equation), [](char c) { return c != ' '; });
  const std::size_t arrow = text.find("->");
  std::vector<std::string_view> terms = split(std::string_view(text).substr(0, arrow), ',');
  if (terms.empty()) terms.emplace_back();
  if (terms.size() != operands.size()) {
    fail_invalid("the equation has ", counted(terms.size(), "operand"), ", not ", operands.size());
  }
  std::vector<Labelled> factors;
  std::string all_labels;
  std::int64_t ellipsis_rank = 0;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const std::int64_t unnamed = b.rank(operands[i]) - std::ssize(labels_of(terms[i], 0));
    const std::string labels = labels_of(terms[i], unnamed);
    if (std::ssize(labels) != b.rank(operands[i])) {
      fail_invalid("\"", terms[i], "\" does not fit the shape ", shape_text(b.dims(operands[i])));
    }
    ellipsis_rank = std::max(ellipsis_rank, unnamed);
    all_labels += labels;
    factors.push_back(diagonal_of(b, {operands[i], labels}));
  }

  std::string output;
  if (arrow == std::string::npos) {
    for (char label = 'A'; label <= 'z'; ++label) {
      if (std::ranges::count(all_labels, label) == 1) output += label;
    }
    output.insert(0, ellipsis_labels(ellipsis_rank));
  } else {
    output = labels_of(std::string_view(text).substr(arrow + 2), ellipsis_rank);
  }
  for (const char label : output) {
    if (!all_labels.contains(label)) fail_invalid("the result's axis ", label, " is in no operand");
  }

  Labelled result = factors.front();
  for (std::size_t i = 1; i < factors.size(); ++i) {
    std::string needed = output;
    for (std::size_t later = i + 1; later < factors.size(); ++later) needed += factors[later].labels;
    result = contracted(b, result, factors[i], needed);
  }
  result = summed_to(b, result, output);
  return b.transpose(result.x, axes_of(result, output));
}

}  // namespace tl
