// The value that an edge had in the last run: its histogram, its figures and its feature maps.
#pragma once

#include <optional>
#include <string>

#include "viewer/panels/tensor_tiles.h"
#include "viewer/workspace.h"

namespace tl {

class ValueView {
 public:
  explicit ValueView(Workspace& workspace) : workspace_(workspace) {}
  ValueView(const ValueView&) = delete;
  ValueView& operator=(const ValueView&) = delete;

  // Asks the executor for it where it is not the one last drawn. There must have been a run.
  void draw(ValueId value);

 private:
  void ask();
  void take(Message& reply);
  void draw_figures() const;
  void inspect(std::optional<Plane> plane) const;

  Workspace& workspace_;
  ValueId value_;
  std::uint32_t run_number_ = 0;
  Link::Ticket ticket_ = 0;
  std::string failure_;
  std::string remark_;
  std::optional<Tensor> tensor_;
  Statistics statistics_;
  bool has_maps_ = false;
  TensorTiles tiles_;
};

}  // namespace tl
