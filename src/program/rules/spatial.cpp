#include <utility>

#include "program/rules/rules.h"
#include "program/window_geometry.h"

namespace tl::rules {
namespace {

Dims spatial_part(const Shape& image) {
  if (image.size() < 3) fail_invalid("the shape ", shape_text(image), " has no spatial axis");
  if (image.size() > 5) fail_unsupported("a window over ", image.size() - 2, " axes is not supported");
  return Dims(image).subspan(1, image.size() - 2);
}

Shape image_shape(std::int64_t batch, const std::vector<WindowAxis>& axes, std::int64_t channels) {
  Shape shape{batch};
  for (const WindowAxis& axis : axes) shape.push_back(axis.output);
  shape.push_back(channels);
  return shape;
}

// The type of a sum of products of the first two operands, whose zero points are at `zero_points` and the next.
DType product_dtype(DType stated, const Operands& operands, std::size_t zero_points, std::int64_t columns) {
  DType dtype = operands.dtype(0, Elements::number);
  if (dtype == DType::unknown) return stated;
  const Elements kind = is_real(dtype) ? Elements::real : Elements::integer;
  operands.dtype(1, kind);
  for (const std::size_t index : {zero_points, zero_points + 1}) {
    if (!operands.has(index)) continue;
    if (kind == Elements::real) fail_invalid("reals have no zero point");
    operands.dtype(index, Elements::integer);
    operands.require_one_or(index, index == zero_points ? 1 : columns, "a zero point");
  }
  if (stated == DType::unknown) return kind == Elements::real ? dtype : DType::int32;
  if (kind == Elements::real ? !is_real(stated) : !is_integer(stated)) {
    fail_invalid("products of ", name_of(dtype), " cannot give ", name_of(stated));
  }
  return stated;
}

using Geometry = std::vector<WindowAxis> (*)(const prim::Window&, Dims, Dims);

Types convolution(const prim::Window& window, std::int64_t groups, DType stated, Geometry geometry,
                  const Operands& operands) {
  require_positive(groups, "the number of groups");
  const MaybeShape& ranked = operands.shape(1) ? operands.shape(1) : operands.shape(0);
  if (!ranked) return {{product_dtype(stated, operands, 3, unknown_dim), std::nullopt}};
  const Shape input = operands.dims(0, ranked->size(), "the input");
  const Shape weights = operands.dims(1, ranked->size(), "the weights");
  const auto axes = geometry(window, spatial_part(input), spatial_part(weights));
  const std::int64_t channels = weights.front();
  merged(input.back(), product(weights.back(), groups), "the channels of the input and those that the weights take");
  if (channels > 0 && channels % groups != 0) fail_invalid(channels, " channels do not make ", groups, " groups");
  const DType dtype = product_dtype(stated, operands, 3, channels);
  if (operands.has(2) && dtype != DType::unknown)
    operands.dtype(2, is_real(dtype) ? Elements::real : Elements::integer);
  operands.require_one_or(2, channels, "the bias");
  return {{dtype, image_shape(input.front(), axes, channels)}};
}

std::int64_t rational_size(std::int64_t input, MaybeInteger numerator, MaybeInteger denominator, MaybeInteger offset,
                           MaybeInteger border) {
  if (input < 0 || !numerator || !denominator || !offset || !border) return unknown_dim;
  require_positive(input, "the size of the image");
  require_positive(*numerator, "the scale's numerator");
  require_positive(*denominator, "the scale's denominator");
  const std::int64_t span =
      checked_add(checked_add(checked_multiply(input - 1, *numerator), checked_multiply(*offset, -1)), *border);
  if (span < 0 || span % *denominator != 0) {
    fail_invalid("the resized extent ", span, " is no multiple of the scale's denominator ", *denominator);
  }
  return checked_add(span / *denominator, 1);
}

}  // namespace

Types infer(const prim::Conv& conv, const Operands& operands) {
  return convolution(conv.window, conv.groups, conv.result, window_geometry, operands);
}

Types infer(const prim::ConvTranspose& conv, const Operands& operands) {
  return convolution(conv.window, conv.groups, conv.result, transposed_window_geometry, operands);
}

Types infer(const prim::MatMul& matmul, const Operands& operands) {
  if (!operands.shape(0) || !operands.shape(1)) {
    return {{product_dtype(matmul.result, operands, 2, unknown_dim), std::nullopt}};
  }
  const auto matrix = [&](std::size_t index, bool is_transposed) {
    Shape shape = *operands.shape(index);
    if (shape.size() < 2) fail_invalid("the shape ", shape_text(shape), " is not that of a matrix");
    if (is_transposed) std::swap(shape[shape.size() - 2], shape.back());
    return shape;
  };
  const Shape a = matrix(0, matmul.transpose_a);
  const Shape b = matrix(1, matmul.transpose_b);
  merged(a.back(), b[b.size() - 2], "the inner sizes of the matrices");
  Shape result = broadcast_shapes(Dims(a).first(a.size() - 2), Dims(b).first(b.size() - 2));
  result.insert(result.end(), {a[a.size() - 2], b.back()});
  return {{product_dtype(matmul.result, operands, 2, b.back()), result}};
}

Types infer(const prim::Pool& pool, const Operands& operands) {
  const DType dtype = operands.dtype(0, pool.op == prim::PoolOp::average ? Elements::real : Elements::number);
  const Shape input = operands.dims(0, pool.kernel.size() + 2, "the input");
  for (const std::int64_t size : pool.kernel) require_positive(size, "the kernel's size");
  const Shape result =
      image_shape(input.front(), window_geometry(pool.window, spatial_part(input), pool.kernel), input.back());
  if (!pool.with_indices) return {{dtype, result}};
  if (pool.op != prim::PoolOp::max) fail_invalid("only a maximum has an index");
  return {{dtype, result}, {DType::int64, result}};
}

Types infer(const prim::Resize& resize, const Operands& operands) {
  const DType dtype = operands.dtype(0, resize.mode == prim::ResizeMode::nearest ? Elements::any : Elements::real);
  const MaybeIntegers sizes = operands.list(1, resize.axes.size(), "the list of sizes");
  if (operands.has(2)) {
    operands.dtype(2, Elements::real);
    merged(count_of(operands.shape(2)), std::ssize(sizes), "the numbers of scales and of axes");
  }
  MaybeShape shape = operands.shape(0);
  if (!shape) return {{dtype, shape}};
  require_distinct_axes(resize.axes, *shape);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    std::int64_t& size = (*shape)[static_cast<std::size_t>(resize.axes[i])];
    if (sizes[i] && (*sizes[i] < 0 || (size == 0 && *sizes[i] > 0))) {
      fail_invalid("an axis of size ", size, " cannot be resized to ", *sizes[i]);
    }
    size = sizes[i].value_or(unknown_dim);
  }
  return {{dtype, shape}};
}

Types infer(const prim::RationalResize& resize, const Operands& operands) {
  const DType dtype = operands.dtype(0, Elements::number);
  Shape shape = operands.dims(0, 4, "the input");
  const MaybeIntegers scale = operands.list(1, 4, "the scale");
  const MaybeIntegers offset = operands.list(2, 2, "the offset");
  const MaybeIntegers border = operands.list(3, 2, "the border");
  for (std::size_t i = 0; i < 2; ++i) {
    shape[i + 1] = rational_size(shape[i + 1], scale[2 * i], scale[2 * i + 1], offset[i], border[i]);
  }
  if (resize.result == DType::unknown) return {{dtype, shape}};
  if (dtype != DType::unknown && (is_real(dtype) ? !is_real(resize.result) : !is_integer(resize.result))) {
    fail_invalid("resizing ", name_of(dtype), " cannot give ", name_of(resize.result));
  }
  return {{resize.result, shape}};
}

Types infer(const prim::Fourier& fourier, const Operands& operands) {
  TensorType type{operands.shared_dtype(0, 1, Elements::real), operands.shape(1)};
  if (type.shape) {
    checked_axis(fourier.axis, *type.shape);
    type.shape = operands.matching(0, *type.shape, "the real part");
  }
  return {type, type};
}

}  // namespace tl::rules
