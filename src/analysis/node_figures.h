// A user's own numbers for the nodes of a model, such as times from a board.
#pragma once

#include <string>
#include <vector>

namespace tl {

struct FigureColumn {
  std::string title;
  std::vector<double> by_node;  // NaN for a node that has none. A node with several rows has their sum.
};

struct NodeFigures {
  std::vector<FigureColumn> columns;
  std::size_t matched_rows = 0;
  std::vector<std::string> strangers;  // The names in rows that are of no node.
  std::vector<std::string> refusals;   // Why a column was left out.
};

}  // namespace tl
