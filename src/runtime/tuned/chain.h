// Elementwise steps that run one after another on a small chunk, so that only the last one's results reach memory.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/tensor.h"
#include "kernels/producer.h"
#include "kernels/spread.h"
#include "kernels/stages.h"

namespace tl::runtime {

class Chain {
 public:
  using Slot = std::uint32_t;
  using Slots = std::vector<Slot>;
  // For what has no vector loop: from one lane of each input to one of the output. Floats are their bits.
  using EachLane = std::function<std::int32_t(const std::int32_t* lanes)>;

  // The lanes that a Producer hands over.
  static constexpr Slot produced = 0;
  static constexpr std::size_t most_inputs = 7;

  // These are broadcast to `shape`, which has as many elements as the chain's result.
  Slot operand(std::size_t index, kernels::Storage storage, Dims from, Dims shape);
  Slot constant(const Tensor& tensor, Dims shape);
  // All of its lanes, for every granule.
  Slot table(Tensor lanes);
  Slot real(double value);
  Slot integer(double value);
  Slot settings(const std::vector<double>& values);

  Slot apply(kernels::Stage stage, Slots inputs);
  Slot apply(EachLane each, Slots inputs);
  // Drops what the result does not depend on.
  void finish(Slot result, kernels::Storage storage);

  // Empty unless that stage fills the slot.
  Slots inputs_of(Slot slot, kernels::Stage stage) const;
  // Of a constant that has one element.
  std::optional<double> number_in(Slot slot) const;

  // Whether the produced lanes are the result as they are.
  bool is_empty() const { return passes_.empty(); }
  std::size_t scratch_bytes() const { return scratch_bytes_; }

  struct Memory {
    kernels::Addresses operands;
    std::byte* result;
    std::byte* scratch;
  };
  // `lanes` holds the produced elements from `first` on, and has room up to a whole granule.
  void run(const Memory& memory, const std::byte* lanes, std::size_t first, std::size_t count);

 private:
  static constexpr std::size_t chunk = 512;

  // What a slot holds before any pass has run.
  struct Source {
    Slot slot;
    std::size_t element_size = kernels::lane_bytes;
    std::optional<std::size_t> operand;
    Tensor own;                             // If it is no operand.
    std::size_t period = 0;                 // If set, `own` repeats so for a chunk beyond that.
    std::optional<kernels::Spread> spread;  // If it is broadcast in any other way.
    std::optional<double> number;           // If it is the same in all lanes.
  };

  struct Pass {
    kernels::Loop loop;
    EachLane each;
    Slots inputs;
    Slot output;
    std::optional<kernels::Stage> stage;
  };

  struct Room {
    std::size_t offset;
    std::size_t element_size;
  };

  Slot add_slot(std::size_t element_size, bool needs_room);
  Slot add_pass(Pass pass, std::size_t element_size = kernels::lane_bytes);
  void place_sources(const Memory& memory, std::size_t first, std::size_t count);
  void run_chunk(const Memory& memory, std::size_t first, std::size_t count);

  std::vector<Source> sources_;
  std::vector<Pass> passes_;
  std::vector<Room> rooms_{{0, kernels::lane_bytes}};  // In the scratch memory, for each slot.
  std::vector<kernels::Stream> streams_{{}};           // For each slot, during a chunk.
  std::size_t scratch_bytes_ = 0;
};

}  // namespace tl::runtime
