#include "analysis/compare/measure.h"

#include <algorithm>

#include "analysis/compare/overlay.h"
#include "core/error.h"

namespace tl::compare {
namespace {

// Given from outside, a shape or a list of axes would no longer be known when the model is planned.
bool may_be_shape(const Fingerprint& print) {
  constexpr std::size_t longest_shape = 32;
  return print.numbers == Fingerprint::Numbers::wide && print.size <= longest_shape;
}

class Measuring {
 public:
  Measuring(const Run& a, const Run& b, std::span<const Link> links)
      : a_(a), b_(b), links_(links), measures_(links.size()), last_reader_(links.size()) {
    for (std::size_t index = 0; index < links.size(); ++index) {
      for (const std::uint32_t source : links[index].sources) last_reader_[source] = index;
    }
  }

  std::vector<Measure> measure(std::size_t batch_elements) {
    for (std::size_t first = 0, end = 0; first < links_.size(); first = end) {
      for (std::uint64_t elements = 0; end < links_.size() && elements < batch_elements; ++end)
        elements += b_.prints[links_[end].b.index]->size;
      measure_batch(first, end);
    }
    return std::move(measures_);
  }

 private:
  bool has_same_size(const Link& link) const { return a_.prints[link.a.index]->size == b_.prints[link.b.index]->size; }

  bool is_equal(std::uint32_t index) const {
    return measures_[index].total && measures_[index].total->largest_error == 0;
  }

  void measure_batch(std::size_t first, std::size_t end) {
    std::vector<ValueId> wanted_a;
    std::vector<ValueId> wanted_b;
    for (const Link& link : links_.subspan(first, end - first)) {
      if (!has_same_size(link)) continue;
      wanted_a.push_back(link.a);
      wanted_b.push_back(link.b);
    }
    if (wanted_b.empty()) return;
    Tensors in_a = a_.runner.compute(wanted_a, kept_a_);
    Tensors in_b = b_.runner.compute(wanted_b, kept_b_);

    std::map<std::size_t, Overlay> to_rerun;
    for (std::size_t index = first; index < end; ++index) {
      const Link& link = links_[index];
      if (!in_a.contains(link.a) || !in_b.contains(link.b) || in_a[link.a].size() != in_b[link.b].size()) continue;
      const Overlay overlay({a_.flow.model, link.a, in_a[link.a]}, {b_.flow.model, link.b, in_b[link.b]},
                            link.sources.empty() ? ChannelMove::none : measures_[link.sources[0]].move);
      Measure& result = measures_[index] = {
          overlay.agreement(), {}, overlay.move(), overlay.is_fitted(), overlay.step(), overlay.share_steps()};
      if (!is_equal(static_cast<std::uint32_t>(index)) && !may_be_shape(*b_.prints[link.b.index])) {
        const Tensor& nearest = a_as_b_[link.b] = overlay.a_as_b();
        if (result.step > 0) result.best = Overlay(overlay, nearest).agreement();
      }
      const auto is_ready = [&](std::uint32_t source) {
        return is_equal(source) || a_as_b_.contains(links_[source].b);
      };
      if (std::ranges::all_of(link.sources, [&](std::uint32_t source) { return is_equal(source); })) {
        result.own = result.total;
      } else if (std::ranges::all_of(link.sources, is_ready)) {
        to_rerun.try_emplace(index, overlay, in_b[link.b]);
      }
    }
    rerun(to_rerun);
    to_rerun.clear();
    keep_for_later(first, end, in_a, in_b);
  }

  void rerun(const std::map<std::size_t, Overlay>& overlays) try {
    std::vector<ValueId> wanted;
    wanted.reserve(overlays.size());
    for (const auto& [index, overlay] : overlays) wanted.push_back(links_[index].b);
    if (wanted.empty()) return;
    const Tensors results = b_.runner.compute(wanted, a_as_b_);
    for (const auto& [index, overlay] : overlays) {
      const auto result = results.find(links_[index].b);
      if (result != results.end() && result->second.shape() == b_.prints[result->first.index]->shape)
        measures_[index].own = Overlay(overlay, result->second).agreement();
    }
  } catch (const Error& error) {
    // A's values may be none that B can take, such as indices out of its range. Then its own errors stay unknown.
    if (error.kind() == ErrorKind::over_limit) throw;
  }

  // The next batch starts from what later layers read, and not from the inputs.
  void keep_for_later(std::size_t first, std::size_t end, Tensors& in_a, Tensors& in_b) {
    for (std::size_t index = first; index < end; ++index) {
      const Link& link = links_[index];
      kept_.push_back(index);
      if (last_reader_[index] < end || may_be_shape(*b_.prints[link.b.index])) continue;
      kept_a_.insert(in_a.extract(link.a));
      kept_b_.insert(in_b.extract(link.b));
    }
    std::vector<ValueId> read_later;
    std::erase_if(kept_, [&](std::size_t index) {
      if (last_reader_[index] >= end) {
        read_later.push_back(links_[index].a);
        return false;
      }
      kept_b_.erase(links_[index].b);
      a_as_b_.erase(links_[index].b);
      return true;
    });
    std::ranges::sort(read_later);
    std::erase_if(kept_a_, [&](const auto& kept) { return !std::ranges::binary_search(read_later, kept.first); });
  }

  const Run& a_;
  const Run& b_;
  std::span<const Link> links_;
  std::vector<Measure> measures_;
  std::vector<std::size_t> last_reader_;
  std::vector<std::size_t> kept_;
  Tensors kept_a_;
  Tensors kept_b_;
  Tensors a_as_b_;  // By B's values. None where the two are equal anyway.
};

}  // namespace

std::vector<Measure> measure(const Run& a, const Run& b, std::span<const Link> links, std::size_t batch_elements) {
  return Measuring(a, b, links).measure(batch_elements);
}

}  // namespace tl::compare
