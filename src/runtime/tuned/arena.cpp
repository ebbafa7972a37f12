#include "runtime/tuned/arena.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "runtime/plan.h"

namespace tl::runtime {
namespace {

using kernels::line_bytes;

// A value that lives for more steps stays a tensor, which keeps the search for its neighbours short.
constexpr std::size_t longest_life = 1024;
constexpr std::size_t no_buffer = std::numeric_limits<std::size_t>::max();

struct Buffer {
  std::size_t first_step;
  std::size_t last_step;
  std::uint64_t size;
  std::uint64_t offset = 0;
  bool is_placed = false;
};

struct Buffers {
  std::vector<Buffer> all;  // By their first steps.
  std::vector<std::size_t> by_variable;
};

Buffers buffers_of(const Plan& plan, const ReadCounts& reads) {
  const std::vector<Step>& steps = plan.blocks.front();
  ReadCounts kernel_reads(reads.size());
  std::vector<std::size_t> last_read(reads.size());
  for (std::size_t i = 0; i < steps.size(); ++i) {
    for (const Var input : steps[i].inputs) {
      if (!input || !steps[i].tuned) continue;
      ++kernel_reads[input.index];
      last_read[input.index] = i;
    }
  }
  Buffers buffers{{}, std::vector<std::size_t>(reads.size(), no_buffer)};
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (!steps[i].tuned) continue;
    const Var x = steps[i].outputs[0];
    const std::size_t last = std::max(last_read[x.index], i);
    if (kernel_reads[x.index] != reads[x.index] || last - i > longest_life) continue;
    std::size_t& index = buffers.by_variable[x.index];
    if (steps[i].tuned->kernel->is_view()) index = buffers.by_variable[steps[i].inputs[0].index];
    if (index == no_buffer || last - buffers.all[index].first_step > longest_life) {
      const TensorType& type = plan.program[x].type;
      index = buffers.all.size();
      buffers.all.push_back({i, i, kernels::rounded_up(tensor_byte_size(type.dtype, *type.shape), line_bytes)});
    }
    buffers.all[index].last_step = std::max(buffers.all[index].last_step, last);
  }
  return buffers;
}

// Largest first, each into the lowest gap that those which live at the same time leave. Returns the size of the whole.
std::uint64_t place(std::vector<Buffer>& buffers) {
  std::vector<std::pair<std::uint64_t, std::size_t>> order;
  std::size_t longest = 0;
  for (const Buffer& buffer : buffers) {
    order.emplace_back(~buffer.size, order.size());
    longest = std::max(longest, buffer.last_step - buffer.first_step);
  }
  std::ranges::sort(order);
  std::uint64_t total = 0;
  std::vector<std::pair<std::uint64_t, std::size_t>> neighbours;
  for (const auto& [rank, index] : order) {
    Buffer& buffer = buffers[index];
    neighbours.clear();
    for (std::size_t i = index - std::min(index, longest);
         i < buffers.size() && buffers[i].first_step <= buffer.last_step; ++i) {
      if (buffers[i].is_placed && buffers[i].last_step >= buffer.first_step)
        neighbours.emplace_back(buffers[i].offset, i);
    }
    std::ranges::sort(neighbours);
    for (const auto& [offset, other] : neighbours) {
      if (buffer.offset + buffer.size <= offset) break;
      buffer.offset = std::max(buffer.offset, offset + buffers[other].size);
    }
    buffer.is_placed = true;
    total = std::max(total, buffer.offset + buffer.size);
  }
  return total;
}

struct Peak {
  std::uint64_t bytes = 0;
  std::size_t step = 0;
};

Peak peak_of(const std::vector<Buffer>& buffers, std::size_t steps) {
  std::vector<std::uint64_t> changes(steps + 1);
  for (const Buffer& buffer : buffers) {
    changes[buffer.first_step] += buffer.size;
    changes[buffer.last_step + 1] -= buffer.size;
  }
  std::partial_sum(changes.begin(), changes.end(), changes.begin());
  const auto highest = std::ranges::max_element(changes);
  return {*highest, static_cast<std::size_t>(highest - changes.begin())};
}

}  // namespace

Arena::Arena(Plan& plan, const ReadCounts& reads) : places_(reads.size()) {
  const std::vector<Step>& entry = plan.blocks.front();
  Buffers buffers = buffers_of(plan, reads);
  const Peak peak = peak_of(buffers.all, entry.size());
  value_bytes_ = place(buffers.all);
  live_bytes_ = peak.bytes;
  for (const std::vector<Step>& steps : plan.blocks) {
    for (const Step& step : steps) {
      if (step.tuned) scratch_bytes_ = std::max<std::uint64_t>(scratch_bytes_, step.tuned->kernel->scratch_bytes());
    }
  }
  const NodeId busiest = entry.empty() ? NodeId{} : entry[peak.step].instruction->node;
  on_behalf_of(busiest, plan.options.name_node, [&] {
    const std::uint64_t total = value_bytes_ + scratch_bytes_;
    reservation_ = std::make_unique<Reservation>(plan.budget, total);
    if (total >= memory_.max_size() - line_bytes) fail_over_limit("it needs more memory than can be addressed");
    memory_.resize(static_cast<std::size_t>(total) + line_bytes);
  });
  std::byte* const start = memory_.data() + (-reinterpret_cast<std::uintptr_t>(memory_.data()) % line_bytes);
  scratch_ = start + value_bytes_;
  for (std::size_t i = 0; i < places_.size(); ++i) {
    if (buffers.by_variable[i] != no_buffer) places_[i] = start + buffers.all[buffers.by_variable[i]].offset;
  }
}

}  // namespace tl::runtime
