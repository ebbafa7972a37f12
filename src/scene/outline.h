// What the boxes of a picture stand for and how they are wired, before anything has a label or a size.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "scene/constant_chains.h"
#include "scene/scene.h"

namespace tl {

struct Outline {
  // An operand of one box that another box makes.
  struct Wire {
    ValueId value;
    BoxId source;
    BoxId target;
    NodeId producer;  // None for a graph's end that is no node.
    NodeId consumer;
  };

  struct Unit {
    BoxKind kind = BoxKind::operation;
    NodeId node;
    ValueId value;
    GroupId group;
    std::string_view scope;
  };

  std::vector<Unit> units;  // One for each box.
  std::vector<Wire> wires;  // Those of one consumer are in the order of its operands.
  std::vector<BoxId> box_by_node;
};

Outline outline_of(const Model& model, const SceneOptions& options, const ConstantChains& chains);

}  // namespace tl
