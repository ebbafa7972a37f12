// How the Run panel shows what a run gave.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "viewer/workspace.h"

namespace tl {

class OutputView {
 public:
  explicit OutputView(NamedTensor output);

  void draw(Workspace& workspace) const;

 private:
  void draw_scores() const;

  std::string name_;
  std::shared_ptr<const Tensor> tensor_;
  std::string first_values_;
  std::vector<std::size_t> largest_;  // Of an output that looks like a list of scores: where the highest are.
};

}  // namespace tl
