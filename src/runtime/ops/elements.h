// Every real type is computed as double and every integer type as int64, a chunk at a time, so that each operation is
// written once and a result is rounded once. A uint64 is its bits.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <tuple>

#include "core/tensor.h"
#include "kernels/strided.h"

namespace tl::runtime {

using Integer = std::int64_t;

inline Tensor zeros(const TensorType& type) { return {type.dtype, *type.shape}; }

void read_elements(const Tensor& tensor, std::size_t first, std::span<double> numbers);
void read_elements(const Tensor& tensor, std::size_t first, std::span<Integer> numbers);
// As Tensor::set_real and Tensor::set_integer.
void write_elements(std::span<const double> numbers, Tensor& tensor, std::size_t first);
void write_elements(std::span<const Integer> numbers, Tensor& tensor, std::size_t first);

// Hands out, in order, the elements that a tensor has when it is broadcast to a shape.
class BroadcastReader {
 public:
  BroadcastReader(const Tensor& tensor, Dims shape);

  // Number is double or Integer.
  template <class Number>
  void read(std::span<Number> numbers);

 private:
  const Tensor& tensor_;
  kernels::RowWalk walk_;
  std::size_t left_in_row_ = 0;
};

// result = function(operands...), element by element. The operands are broadcast and read as Number; the function
// returns double or Integer.
template <class Number, class Function, class... Operands>
Tensor map_elements(const TensorType& type, const Function& function, const Operands&... operands) {
  constexpr std::size_t chunk = 256;
  constexpr std::size_t arity = sizeof...(Operands);
  Tensor result = zeros(type);
  std::array<BroadcastReader, arity> readers{BroadcastReader(operands, result.shape())...};
  [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    Number inputs[arity][chunk];
    decltype(function(inputs[Index][0]...)) outputs[chunk];
    for (std::size_t first = 0; first < result.size(); first += chunk) {
      const std::size_t count = std::min(chunk, result.size() - first);
      for (std::size_t i = 0; i < arity; ++i) readers[i].read(std::span<Number>(inputs[i], count));
      for (std::size_t i = 0; i < count; ++i) outputs[i] = function(inputs[Index][i]...);
      write_elements({outputs, count}, result, first);
    }
  }(std::make_index_sequence<arity>());
  return result;
}

}  // namespace tl::runtime
