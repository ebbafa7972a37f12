#include "runtime/tuned/chain.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <ranges>

#include "runtime/ops/convert.h"

namespace tl::runtime {
namespace {

using kernels::granule;
using kernels::lane_bytes;

constexpr std::size_t longest_period = 8192;

void run_each(const Chain::EachLane& each, std::span<const kernels::Stream> inputs, std::byte* output,
              std::size_t count) {
  std::array<std::int32_t, Chain::most_inputs> lanes{};
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t input = 0; input < inputs.size(); ++input) {
      std::memcpy(&lanes[input], inputs[input].at + (inputs[input].step == 0 ? 0 : i * lane_bytes), lane_bytes);
    }
    const std::int32_t result = each(lanes.data());
    std::memcpy(output + i * lane_bytes, &result, lane_bytes);
  }
}

// The elements again and again, to this length.
Tensor repeated(const Tensor& lanes, std::size_t length) {
  Tensor result(lanes.dtype(), {static_cast<std::int64_t>(length)});
  const std::span<std::byte> bytes = result.bytes();
  std::ranges::copy(lanes.bytes(), bytes.begin());
  for (std::size_t done = lanes.bytes().size(); done < bytes.size(); done *= 2) {
    std::memcpy(&bytes[done], bytes.data(), std::min(done, bytes.size() - done));
  }
  return result;
}

}  // namespace

Chain::Slot Chain::add_slot(std::size_t element_size, bool needs_room) {
  rooms_.push_back({scratch_bytes_, element_size});
  if (needs_room) scratch_bytes_ += chunk * element_size;
  streams_.emplace_back();
  return static_cast<Slot>(rooms_.size() - 1);
}

Chain::Slot Chain::add_pass(Pass pass, std::size_t element_size) {
  pass.output = add_slot(element_size, true);
  return passes_.emplace_back(std::move(pass)).output;
}

Chain::Slot Chain::operand(std::size_t index, kernels::Storage storage, Dims from, Dims shape) {
  const std::size_t size = size_of(storage);
  Source& source = sources_.emplace_back(add_slot(size, true), size, index);
  if (element_count(from) != element_count(shape)) source.spread.emplace(from, shape, size);
  return size == lane_bytes ? source.slot : add_pass({widening_loop(storage), {}, {source.slot}});
}

Chain::Slot Chain::constant(const Tensor& tensor, Dims shape) {
  Tensor lanes = converted(tensor, {is_real(tensor.dtype()) ? DType::float32 : DType::int32});
  const kernels::Spread spread(lanes.shape(), shape, lane_bytes);
  const std::size_t size = lanes.size();
  if (size > longest_period || !spread.is_periodic()) {
    sources_.push_back({.slot = add_slot(lane_bytes, true), .own = std::move(lanes), .spread = spread});
  } else {
    table(repeated(lanes, size == 1 ? granule : size + chunk));
    sources_.back().period = size;
    if (size == 1) sources_.back().number = lanes.real_at(0);
  }
  return sources_.back().slot;
}

Chain::Slot Chain::table(Tensor lanes) {
  sources_.push_back({.slot = add_slot(lane_bytes, false), .own = std::move(lanes), .period = 1});
  return sources_.back().slot;
}

Chain::Slot Chain::real(double value) { return constant(Tensor::of_reals(DType::float32, {}, {value}), {}); }

Chain::Slot Chain::integer(double value) { return constant(Tensor::of_reals(DType::int32, {}, {value}), {}); }

Chain::Slot Chain::settings(const std::vector<double>& values) {
  return table(Tensor::of_reals(DType::float32, {std::ssize(values)}, values));
}

Chain::Slot Chain::apply(kernels::Stage stage, Slots inputs) {
  return add_pass({.loop = loop_of(stage), .inputs = std::move(inputs), .stage = stage});
}

Chain::Slot Chain::apply(EachLane each, Slots inputs) {
  return add_pass({nullptr, std::move(each), std::move(inputs)});
}

void Chain::finish(Slot result, kernels::Storage storage) {
  const Slot last = passes_.empty() ? produced : passes_.back().output;
  if (result != last || size_of(storage) != lane_bytes) {
    add_pass({narrowing_loop(storage), {}, {result}}, size_of(storage));
  }
  std::vector<bool> is_read(rooms_.size());
  for (const Pass& pass : passes_ | std::views::reverse) {
    // What goes lane by lane may throw, so it stays.
    if (&pass == &passes_.back() || pass.each) is_read[pass.output] = true;
    if (!is_read[pass.output]) continue;
    for (const Slot input : pass.inputs) is_read[input] = true;
  }
  std::erase_if(passes_, [&](const Pass& pass) { return !is_read[pass.output]; });
  std::erase_if(sources_, [&](const Source& source) { return !is_read[source.slot]; });
}

Chain::Slots Chain::inputs_of(Slot slot, kernels::Stage stage) const {
  const auto pass = std::ranges::find(passes_, slot, &Pass::output);
  return pass != passes_.end() && pass->stage == stage ? pass->inputs : Slots();
}

std::optional<double> Chain::number_in(Slot slot) const {
  const auto source = std::ranges::find(sources_, slot, &Source::slot);
  return source == sources_.end() ? std::nullopt : source->number;
}

void Chain::place_sources(const Memory& memory, std::size_t first, std::size_t count) {
  for (const Source& source : sources_) {
    const std::byte* elements = source.operand ? memory.operands[*source.operand] : source.own.bytes().data();
    std::byte* const room = memory.scratch + rooms_[source.slot].offset;
    kernels::Stream& stream = streams_[source.slot];
    stream = {room, granule * source.element_size};
    if (source.period == 1) {
      stream = {elements, 0};
    } else if (source.period > 0) {
      stream.at = elements + first % source.period * lane_bytes;
    } else if (source.spread) {
      source.spread->copy(elements, first, count, room);
    } else if (count < granule) {
      std::memcpy(room, elements + first * source.element_size, count * source.element_size);
    } else {
      stream.at = elements + first * source.element_size;
    }
  }
}

// The count is whole granules, or less than one. That one goes through the scratch memory at both ends.
void Chain::run_chunk(const Memory& memory, std::size_t first, std::size_t count) {
  place_sources(memory, first, count);
  const std::size_t size = rooms_[passes_.back().output].element_size;
  std::byte* const result = memory.result + first * size;
  std::array<kernels::Stream, most_inputs> inputs;
  std::byte* output = nullptr;
  for (const Pass& pass : passes_) {
    for (std::size_t i = 0; i < pass.inputs.size(); ++i) inputs[i] = streams_[pass.inputs[i]];
    output = &pass == &passes_.back() && count >= granule ? result : memory.scratch + rooms_[pass.output].offset;
    if (pass.loop) {
      pass.loop(inputs.data(), output, (count + granule - 1) / granule);
    } else {
      run_each(pass.each, {inputs.data(), pass.inputs.size()}, output, count);
    }
    streams_[pass.output] = {output, granule * lane_bytes};
  }
  if (output != result) std::memcpy(result, output, count * size);
}

void Chain::run(const Memory& memory, const std::byte* lanes, std::size_t first, std::size_t count) {
  for (std::size_t done = 0; done < count;) {
    const std::size_t left = count - done;
    const std::size_t length = left < granule ? left : std::min(chunk, left - left % granule);
    if (lanes) streams_[produced] = {lanes + done * lane_bytes, granule * lane_bytes};
    run_chunk(memory, first + done, length);
    done += length;
  }
}

}  // namespace tl::runtime
