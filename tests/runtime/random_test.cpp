// Seeded primitives on awkward shapes and extreme values. Each must be refused with an Error, or give the type that the
// rules promise, the same on both sets of kernels. Under the sanitizers this also looks for undefined behaviour.
#include <random>

#include "program/shape_rules.h"
#include "runtime/running.h"

namespace tl::runtime::testing {
namespace {

using namespace prim;

class Cases {
 public:
  std::pair<Primitive, Tensors> next() {
    dtype_ = below(3) == 0 ? DType::float32 : static_cast<DType>(1 + below(static_cast<int>(DType::mxint8)));
    switch (below(4)) {
      case 0: return elementwise();
      case 1: return movement();
      case 2: return reduction();
      default: return spatial();
    }
  }

 private:
  std::int64_t below(std::int64_t count) { return static_cast<std::int64_t>(random_() % count); }
  bool flag() { return below(2) == 0; }
  template <class Enum>
  Enum up_to(Enum last) {
    return static_cast<Enum>(below(static_cast<std::int64_t>(last) + 1));
  }
  Integers list(std::size_t count, std::int64_t low, std::int64_t high) {
    Integers values(count);
    for (std::int64_t& value : values) value = low + below(high - low + 1);
    return values;
  }
  Shape shape(std::size_t rank) { return list(rank, below(6) == 0 ? 0 : 1, 4); }

  Tensor extreme(DType dtype, const Shape& shape) {
    const Reals values{0, -0.0, 1, -1, 2.5, 31, 64, -0x1p31, 0x1p62, 1e300, -1e300, not_a_number};
    Tensor tensor(dtype, shape);
    for (std::size_t i = 0; i < tensor.size(); ++i) tensor.set_real(i, values[random_() % values.size()]);
    return tensor;
  }
  Tensor indices(const Shape& shape) {
    if (below(4) == 0) return extreme(DType::int64, shape);
    return longs(list(static_cast<std::size_t>(element_count(shape)), -2, 2), shape);
  }
  // Real sums of these are exact in any order.
  Tensor summable(const Shape& shape) {
    return is_real(dtype_) ? seeded(dtype_, shape, random_(), 3)
           : flag()        ? extreme(dtype_, shape)
                           : seeded(dtype_, shape, 1);
  }

  std::pair<Primitive, Tensors> elementwise() {
    const Tensor a = extreme(dtype_, shape(below(3)));
    const Tensor b = extreme(dtype_, {below(3) + 1, 1, 1});
    const Overflow overflow = up_to(Overflow::unpredictable);
    switch (below(6)) {
      case 0: return {Unary{up_to(UnaryOp::elu), 0.5, 1, up_to(Rounding::ceil), overflow}, {a}};
      case 1: return {Convert{up_to(DType::mxint8), up_to(Rounding::ceil), overflow}, {a}};
      case 2: return {Rescale{up_to(RescaleRounding::high_multiply), overflow}, {a, b, longs({below(64)})}};
      case 3: return {FakeQuantize{3}, {a, b, a, a, b}};
      default: return {Binary{up_to(BinaryOp::logical_xor), overflow, up_to(NanMode::ignore)}, {a, b}};
    }
  }

  std::pair<Primitive, Tensors> movement() {
    const std::int64_t rank = 1 + below(3);
    const std::int64_t axis = below(rank);
    const Tensor x = extreme(dtype_, shape(rank));
    const Shape some = shape(rank);
    const BadIndex rule = up_to(BadIndex::zero);
    switch (below(8)) {
      case 0: return {Slice{{axis}}, {x, indices({1}), indices({1}), indices({1})}};
      case 1: return {Pad{up_to(PadMode::symmetric)}, {x, indices({rank}), indices({rank})}};
      case 2: return {Tile{}, {x, longs(some)}};
      case 3: return {Gather{axis, below(2), rule}, {x, indices(shape(below(3)))}};
      case 4: return {GatherElements{axis, rule}, {x, indices(some)}};
      case 5: return {GatherNd{below(2), rule}, {x, indices({x.shape()[0], below(3)})}};
      case 6:
        return {ScatterElements{axis, up_to(ScatterOp::maximum), rule}, {x, indices(some), extreme(dtype_, some)}};
      default: return {ScatterNd{up_to(ScatterOp::maximum), rule}, {x, indices({x.shape()[0], below(2)}), x}};
    }
  }

  std::pair<Primitive, Tensors> reduction() {
    const std::int64_t rank = 1 + below(3);
    const std::int64_t axis = below(rank);
    const Tensor x = extreme(dtype_, shape(rank));
    const NanMode nan = up_to(NanMode::ignore);
    switch (below(7)) {
      case 0: return {ArgReduce{axis, flag(), flag(), nan}, {x}};
      case 1: return {CumulativeSum{axis, flag(), flag()}, {x}};
      case 2: return {TopK{axis, flag(), flag()}, {x, longs({below(6)})}};
      case 3: return {Softmax{axis, flag()}, {x}};
      case 4: return {Fourier{axis, flag()}, {x, x}};
      default: return {Reduce{up_to(ReduceOp::any), flag() ? Integers{axis} : Integers{}, flag(), nan}, {x}};
    }
  }

  std::pair<Primitive, Tensors> spatial() {
    const std::size_t rank = 1 + below(3);
    const Window window{list(rank, 1, 3),  list(rank, 1, 2),           list(rank, -1, 3),
                        list(rank, -1, 3), up_to(Padding::same_lower), up_to(WindowRounding::ceil_inside)};
    const std::int64_t groups = 1 + below(2);
    Shape image = shape(rank + 2);
    Shape filter = list(rank + 2, 1, 2);
    filter.front() *= groups;
    filter.back() = below(4);
    image.back() = filter.back() * groups;
    const Tensor x = summable(image);
    const Tensors operands{x, summable(filter), summable({filter.front()})};
    switch (below(6)) {
      case 0: return {Conv{window, groups}, operands};
      case 1: return {ConvTranspose{window, groups}, operands};
      case 2: return {MatMul{false, true}, {x, summable({below(2) == 0 ? 1 : image[rank - 1], 3, image.back()})}};
      case 3: return {Pool{up_to(PoolOp::sum), list(rank, 1, 3), window, up_to(PoolDivisor::kernel)}, {x}};
      case 4:
        return {RationalResize{flag()}, {x, longs({1 + below(3), 1, 1 + below(3), 1}), indices({2}), indices({2})}};
      default:
        return {
            Resize{
                {1}, up_to(ResizeMode::cubic), up_to(Coordinates::align_corners), Rounding::floor, -1, flag(), flag()},
            {x, longs({below(7)}), flag() ? Tensor() : extreme(DType::float32, {1})}};
    }
  }

  std::minstd_rand random_;
  DType dtype_ = DType::float32;
};

std::vector<TensorType> promised_types(const Primitive& primitive, const Tensors& operands) {
  std::vector<TensorType> types;
  types.reserve(operands.size());
  std::vector<OperandFacts> facts;
  for (const Tensor& operand : operands) {
    types.push_back(operand.type());
    facts.push_back(operand.dtype() == DType::unknown ? OperandFacts{} : OperandFacts{&types.back(), &operand});
  }
  return infer_types(primitive, facts);
}

TEST_CASE("no shape or value breaks a kernel") {
  constexpr int count = 4000;
  Cases cases;
  int ran = 0;
  for (int index = 0; index < count; ++index) {
    const auto [primitive, operands] = cases.next();
    INFO("case ", index, ": ", name_of(primitive), " of ", type_text(operands[0].type()));
    try {
      const std::vector<TensorType> types = promised_types(primitive, operands);
      if (known_element_count(*types[0].shape).value_or(count) >= count) continue;
      const Tensors results = run_all(primitive, operands);
      for (std::size_t i = 0; i < types.size(); ++i) CHECK(results[i].type() == types[i]);
      ++ran;
    } catch (const Error&) {
      continue;
    }
  }
  CHECK(ran > count / 2);
}

}  // namespace
}  // namespace tl::runtime::testing
