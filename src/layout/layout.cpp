// The last step: heights, ports and curves. An edge bends only in the gap between two layers, where no box is, and
// passes layers upright in its own lane; so it cannot run through a box.
#include "layout/layout.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "layout/layers.h"
#include "layout/ordering.h"
#include "layout/placement.h"
#include "layout/shelves.h"
#include "layout/tracks.h"

namespace tl::layout {
namespace {

constexpr std::int32_t least_gap = 26;
constexpr std::int32_t label_inset = 3;
constexpr std::int32_t port_spacing = 16;
constexpr std::int32_t least_port_spacing = 8;
constexpr std::int32_t corner_room = 10;

// The height in which an edge moves sideways by `shift` without looking kinked.
std::int32_t bend_height(std::int32_t shift) {
  return shift == 0 ? label_inset : std::min({12 + shift / 2, 22 + shift / 6, 70 + shift / 40, 240});
}

std::int64_t sideways_travel(const Layers& layers, const std::vector<std::int32_t>& axes) {
  std::int64_t travel = 0;
  for (const Link& link : layers.links) travel += std::abs(axes[link.upper] - axes[link.lower]);
  return travel;
}

// Tracks cost crossings, so they are taken only where they make the edges far shorter.
std::vector<std::int32_t> axes_of(const Layers& layers) {
  std::vector<std::int32_t> axes = place_blocks(layers, order_layers(layers));
  if (!has_drifted(layers, axes)) return axes;
  std::vector<std::int32_t> on_tracks = place_on_tracks(layers);
  return 2 * sideways_travel(layers, on_tracks) < sideways_travel(layers, axes) ? on_tracks : axes;
}

class Router {
 public:
  explicit Router(const Problem& problem)
      : problem_(problem),
        layers_(make_layers(problem)),
        axes_(axes_of(layers_)),
        exits_(layers_.routes.size()),
        entries_(layers_.links.size()) {
    drawing_.labels.resize(problem.nets.size());
  }

  Drawing draw() && {
    for (std::uint32_t box = 0; box < layers_.box_count; ++box) place_exits(box);
    for (std::uint32_t block = 0; block < layers_.blocks.size(); ++block) place_entries(block);
    stack_layers();
    add_curves();
    return std::move(drawing_);
  }

 private:
  struct Band {
    std::int32_t top = 0;
    std::int32_t bottom = 0;  // Below its boxes and their labels.
  };
  using Port = std::pair<std::int64_t, std::uint32_t>;  // The x of what is at the other end, and a route or a link.

  std::int32_t start_of(const Link& link) const {
    return layers_.is_box(link.upper) ? exits_[link.route] : axes_[link.upper];
  }

  // Labels are placed here with the box's bottom at 0.
  void place_exits(std::uint32_t box) {
    ports_.clear();
    const auto links = layers_.links_below[box];
    for (std::size_t first = 0, last = 0; first < links.size(); first = last) {
      const std::uint32_t route = layers_.links[links[first]].route;
      std::int64_t sum = 0;
      for (; last < links.size() && layers_.links[links[last]].route == route; ++last) {
        sum += axes_[layers_.links[links[last]].lower];
      }
      ports_.emplace_back(sum / static_cast<std::int64_t>(last - first), route);
    }
    std::ranges::sort(ports_);
    const std::int64_t width = problem_.boxes[box].width;
    const auto count = static_cast<std::int64_t>(ports_.size());
    for (std::size_t i = 0; i < ports_.size(); ++i) {
      const Route& route = layers_.routes[ports_[i].second];
      const std::int64_t offset = width * (2 * static_cast<std::int64_t>(i) + 1 - count) / (2 * count);
      const std::int32_t x = exits_[ports_[i].second] = axes_[box] + static_cast<std::int32_t>(offset);
      const Size label = problem_.nets[route.net].label;
      const bool is_outermost = i == (problem_.labels_on_left ? 0 : ports_.size() - 1);
      if (route.is_reversed || label.width == 0 || (!is_outermost && label.width > width / count)) continue;
      const std::int32_t left = problem_.labels_on_left ? x - label.width : x;
      drawing_.labels[route.net] = Bounds{left, label_inset, left + label.width, label_inset + label.height};
    }
  }

  // Arrows land side by side, in the order in which they come. If all can come straight down, they do; else one
  // that comes straight to the middle keeps it.
  void place_entries(std::uint32_t block) {
    ports_.clear();
    for (const std::uint32_t link : layers_.links_above[block])
      ports_.emplace_back(start_of(layers_.links[link]), link);
    std::ranges::sort(ports_);
    const auto straight = std::ranges::find(ports_, axes_[block], &Port::first);
    const double last = static_cast<double>(ports_.size()) - 1;
    const double middle = straight == ports_.end() ? last / 2 : static_cast<double>(straight - ports_.begin());
    const std::int32_t room = layers_.is_box(block) ? std::max(problem_.boxes[block].width / 2 - corner_room, 0) : 0;
    const auto is_over_box = [&](const Port& port) { return std::abs(port.first - axes_[block]) <= room; };
    const auto are_close = [](const Port& a, const Port& b) { return b.first - a.first < least_port_spacing; };
    if (std::ranges::all_of(ports_, is_over_box) && std::ranges::adjacent_find(ports_, are_close) == ports_.end()) {
      for (const auto& [x, link] : ports_) entries_[link] = static_cast<std::int32_t>(x);
      return;
    }
    const double spacing = std::min<double>(port_spacing, room / std::max({middle, last - middle, 0.5}));
    for (std::size_t i = 0; i < ports_.size(); ++i) {
      entries_[ports_[i].second] =
          axes_[block] + static_cast<std::int32_t>((static_cast<double>(i) - middle) * spacing);
    }
  }

  void stack_layers() {
    drawing_.boxes.resize(layers_.box_count);
    std::int32_t top = 0;
    for (std::uint32_t layer = 0; layer < layers_.count; ++layer) {
      std::int32_t boxes_end = top;
      for (const std::uint32_t box : layers_.blocks_starting[layer]) {
        if (!layers_.is_box(box)) break;
        const Size size = problem_.boxes[box];
        const std::int32_t left = axes_[box] - size.width / 2;
        drawing_.boxes[box] = {left, top, left + size.width, top + size.height};
        boxes_end = std::max(boxes_end, top + size.height);
      }
      std::int32_t bottom = boxes_end;
      std::int32_t shift = 0;
      for (const std::uint32_t index : layers_.links_in_gap[layer]) {
        const Link& link = layers_.links[index];
        shift = std::max(shift, std::abs(entries_[index] - start_of(link)));
        if (!layers_.is_box(link.upper)) continue;
        const Route& route = layers_.routes[link.route];
        const auto& label = drawing_.labels[route.net];
        const std::int32_t stem = route.is_reversed ? arrow_length + label_inset : label ? label->bottom : 0;
        bottom = std::max(bottom, drawing_.boxes[link.upper].bottom + stem);
      }
      bands_.push_back({top, bottom});
      top = std::max(boxes_end + least_gap, bottom + bend_height(shift) + arrow_length);
    }
    for (std::size_t net = 0; net < problem_.nets.size(); ++net) {
      if (auto& label = drawing_.labels[net]) {
        label->top += drawing_.boxes[problem_.nets[net].source].bottom;
        label->bottom += drawing_.boxes[problem_.nets[net].source].bottom;
      }
    }
  }

  void add_curves() {
    const Buckets of_route(layers_.routes.size(), layers_.links.size(),
                           [&](std::uint32_t i) { return layers_.links[i].route; });
    for (std::uint32_t index = 0; index < layers_.routes.size(); ++index) {
      const Route& route = layers_.routes[index];
      const std::size_t first = drawing_.curves.size();
      const std::int32_t x = exits_[index];
      const Band& band = bands_[layers_.blocks[route.source].first_layer];
      drawing_.curves.push_back({{x, drawing_.boxes[route.source].bottom}, {x, band.bottom}, route.net});
      for (const std::uint32_t link : of_route[index]) add_link(link, route.net);
      if (route.is_reversed) {
        for (Curve& curve : std::span(drawing_.curves).subspan(first)) curve = {curve.to, curve.from, curve.net};
        drawing_.curves[first].has_arrow = true;
      }
    }
    std::erase_if(drawing_.curves, [](const Curve& curve) { return curve.from == curve.to; });
  }

  void add_link(std::uint32_t index, std::uint32_t net) {
    const Link& link = layers_.links[index];
    const Point start{start_of(link), bands_[link.gap].bottom};
    const Point end{entries_[index], bands_[link.gap + 1].top};
    add_curve({start, end, net, layers_.is_box(link.lower)});
    if (!layers_.is_box(link.lower)) {
      add_curve({end, {end.x, bands_[layers_.blocks[link.lower].last_layer].bottom}, net});
    }
  }

  // An upright line that goes on from the last one becomes part of it.
  void add_curve(const Curve& curve) {
    Curve& last = drawing_.curves.back();
    const bool goes_on = !last.has_arrow && last.to == curve.from;
    if (goes_on && last.from.x == last.to.x && curve.from.x == curve.to.x) {
      last.to = curve.to;
      last.has_arrow = curve.has_arrow;
    } else {
      drawing_.curves.push_back(curve);
    }
  }

  const Problem& problem_;
  Layers layers_;
  std::vector<std::int32_t> axes_;     // By block.
  std::vector<std::int32_t> exits_;    // By route: the x at which it leaves its box.
  std::vector<std::int32_t> entries_;  // By link: the x at which it arrives.
  std::vector<Band> bands_;            // By layer.
  std::vector<Port> ports_;
  Drawing drawing_;
};

}  // namespace

Drawing lay_out(const Problem& problem) {
  return with_lone_boxes_shelved(problem, [](const Problem& joined) { return Router(joined).draw(); });
}

}  // namespace tl::layout
