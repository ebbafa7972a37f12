// Cuts cycles, gives each box a layer, and turns nets into lanes and links.
#include "layout/layers.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace tl::layout {
namespace {

// Half the space between two neighbours in a layer.
constexpr std::int32_t box_margin = 14;
constexpr std::int32_t lane_margin = 6;

struct Arc {
  std::uint32_t source = 0;
  std::uint32_t target = 0;
  std::uint32_t route = 0;
};

// The reverse of the order in which a depth-first search finishes. Only connections that close a cycle run against it.
std::vector<std::uint32_t> flow_order(const Problem& problem) {
  const std::size_t count = problem.boxes.size();
  const Buckets leaving(count, problem.connections.size(),
                        [&](std::uint32_t i) { return problem.nets[problem.connections[i].net].source; });
  std::vector<bool> is_fed(count);
  for (const Connection& connection : problem.connections) is_fed[connection.target] = true;

  std::vector<std::uint32_t> order;
  std::vector<bool> is_seen(count);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> path;  // A box, and how many of its connections were followed.
  const auto enter = [&](std::uint32_t box) {
    if (!is_seen[box]) path.emplace_back(box, 0);
    is_seen[box] = true;
  };
  for (const bool fed : {false, true}) {
    for (std::uint32_t start = 0; start < count; ++start) {
      if (is_fed[start] == fed) enter(start);
      while (!path.empty()) {
        auto& [box, followed] = path.back();
        if (followed < leaving[box].size()) {
          enter(problem.connections[leaving[box][followed++]].target);
        } else {
          order.push_back(box);
          path.pop_back();
        }
      }
    }
  }
  std::ranges::reverse(order);
  return order;
}

class LayerMaker {
 public:
  explicit LayerMaker(const Problem& problem) : problem_(problem), order_(flow_order(problem)) {}

  Layers make() && {
    add_boxes();
    add_routes();
    make_room_for_labels();
    measure_paths();
    choose_layers();
    add_links();
    layers_.index();
    return std::move(layers_);
  }

 private:
  void add_boxes() {
    layers_.box_count = static_cast<std::uint32_t>(problem_.boxes.size());
    for (const Size& size : problem_.boxes) {
      const std::int32_t half = (size.width + 1) / 2 + box_margin;
      layers_.blocks.push_back({.left = half, .right = half});
    }
  }

  void make_room_for_labels() {
    std::vector<std::int32_t> port_count(layers_.box_count);
    for (const Route& route : layers_.routes) ++port_count[route.source];
    for (const Route& route : layers_.routes) {
      if (route.is_reversed) continue;
      const Net& net = problem_.nets[route.net];
      const std::int32_t width = problem_.boxes[net.source].width;
      const std::int32_t outermost_port = (width - width / port_count[net.source]) / 2;
      Block& block = layers_.blocks[net.source];
      std::int32_t& room = problem_.labels_on_left ? block.left : block.right;
      room = std::max(room, outermost_port + net.label.width + 2);
    }
  }

  void add_routes() {
    std::vector<std::uint32_t> place(order_.size());
    for (std::uint32_t i = 0; i < order_.size(); ++i) place[order_[i]] = i;
    const Buckets of_net(problem_.nets.size(), problem_.connections.size(),
                         [&](std::uint32_t i) { return problem_.connections[i].net; });
    for (std::uint32_t net = 0; net < problem_.nets.size(); ++net) {
      const std::uint32_t source = problem_.nets[net].source;
      std::optional<std::uint32_t> forward;
      for (const std::uint32_t connection : of_net[net]) {
        const std::uint32_t target = problem_.connections[connection].target;
        if (place[target] < place[source]) {
          arcs_.push_back({target, source, add_route({net, target, true})});
        } else {
          if (!forward) forward = add_route({net, source, false});
          arcs_.push_back({source, target, *forward});
        }
      }
    }
    leaving_ = Buckets(order_.size(), arcs_.size(), [&](std::uint32_t i) { return arcs_[i].source; });
    arriving_ = Buckets(order_.size(), arcs_.size(), [&](std::uint32_t i) { return arcs_[i].target; });
  }

  std::uint32_t add_route(const Route& route) {
    layers_.routes.push_back(route);
    return static_cast<std::uint32_t>(layers_.routes.size() - 1);
  }

  void measure_paths() {
    std::vector<Block>& blocks = layers_.blocks;
    for (std::size_t i = 0; i < order_.size(); ++i) {
      const std::uint32_t early = order_[i];
      const std::uint32_t late = order_[order_.size() - 1 - i];
      for (const std::uint32_t arc : arriving_[early]) {
        blocks[early].boxes_above = std::max(blocks[early].boxes_above, blocks[arcs_[arc].source].boxes_above);
      }
      for (const std::uint32_t arc : leaving_[late]) {
        blocks[late].boxes_below = std::max(blocks[late].boxes_below, blocks[arcs_[arc].target].boxes_below);
      }
      ++blocks[early].boxes_above;
      ++blocks[late].boxes_below;
    }
  }

  // Every box starts as high as it can. It then sinks, and rises again, wherever that makes its nets no longer: so
  // branches hang from their fork, and what starts from a late input stands beside its consumer.
  void choose_layers() {
    std::vector<std::uint32_t> nets_leaving(order_.size());
    for (const Route& route : layers_.routes) ++nets_leaving[route.source];
    const auto layer = [&](std::uint32_t box) -> std::uint32_t& { return layers_.blocks[box].first_layer; };
    for (const std::uint32_t box : order_) layer(box) = layers_.blocks[box].boxes_above - 1;
    for (auto box = order_.rbegin(); box != order_.rend(); ++box) {
      if (nets_leaving[*box] == 0 || nets_leaving[*box] < arriving_[*box].size()) continue;
      layer(*box) = std::numeric_limits<std::uint32_t>::max();
      for (const std::uint32_t arc : leaving_[*box]) layer(*box) = std::min(layer(*box), layer(arcs_[arc].target) - 1);
    }
    for (const std::uint32_t box : order_) {
      if (!arriving_[box].empty() && arriving_[box].size() >= nets_leaving[box]) {
        layer(box) = 0;
        for (const std::uint32_t arc : arriving_[box]) layer(box) = std::max(layer(box), layer(arcs_[arc].source) + 1);
      }
      layers_.blocks[box].last_layer = layer(box);
      layers_.count = std::max(layers_.count, layer(box) + 1);
    }
  }

  void add_links() {
    std::vector<Block>& blocks = layers_.blocks;
    const Buckets of_route(layers_.routes.size(), arcs_.size(), [&](std::uint32_t i) { return arcs_[i].route; });
    for (std::uint32_t route = 0; route < layers_.routes.size(); ++route) {
      const std::uint32_t source = layers_.routes[route].source;
      const std::uint32_t top = blocks[source].first_layer;
      const auto lane = static_cast<std::uint32_t>(blocks.size());
      for (const std::uint32_t arc : of_route[route]) {
        const std::uint32_t target = arcs_[arc].target;
        const std::uint32_t gap = blocks[target].first_layer - 1;
        if (gap > top) {
          if (blocks.size() == lane) {
            blocks.push_back({top + 1, gap, lane_margin, lane_margin, blocks[source].boxes_above, 0});
            layers_.links.push_back({source, lane, top, route});
          }
          blocks[lane].last_layer = std::max(blocks[lane].last_layer, gap);
          blocks[lane].boxes_below = std::max(blocks[lane].boxes_below, blocks[target].boxes_below);
        }
        layers_.links.push_back({gap > top ? lane : source, target, gap, route});
      }
    }
  }

  const Problem& problem_;
  std::vector<std::uint32_t> order_;
  std::vector<Arc> arcs_;
  Buckets leaving_;
  Buckets arriving_;
  Layers layers_;
};

}  // namespace

void Layers::index() {
  blocks_starting = {count, blocks.size(), [&](std::uint32_t i) { return blocks[i].first_layer; }};
  blocks_ending = {count, blocks.size(), [&](std::uint32_t i) { return blocks[i].last_layer; }};
  links_in_gap = {count, links.size(), [&](std::uint32_t i) { return links[i].gap; }};
  links_above = {blocks.size(), links.size(), [&](std::uint32_t i) { return links[i].lower; }};
  links_below = {blocks.size(), links.size(), [&](std::uint32_t i) { return links[i].upper; }};
}

Layers make_layers(const Problem& problem) { return LayerMaker(problem).make(); }

}  // namespace tl::layout
