// How the Run panel shows what a run gave: each output as what it is.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "viewer/panels/result_pictures.h"
#include "viewer/workspace.h"

namespace tl {

class RunResults {
 public:
  // The reply is that of the run, whose tensors have been taken.
  RunResults(const Model& model, std::vector<NamedTensor> outputs, Message& reply);

  // `threshold` is for boxes, and outlasts the run.
  void draw(Workspace& workspace, std::string& threshold);
  // Whether anything that is shown has classes.
  bool takes_labels() const;

 private:
  struct Output {
    std::string name;
    std::shared_ptr<const Tensor> stored;
    std::shared_ptr<const Tensor> reals;
    std::vector<std::string> own_labels;
    std::string first_values;
    std::vector<std::size_t> top;  // Of scores for classes.
    bool is_distribution = false;
    std::optional<PlanarView> planar;
  };

  void recognize(const Model& model, ValueId value, Output& output, const std::optional<ImageAxes>& input) const;
  void draw_output(Workspace& workspace, Output& output) const;
  void draw_classes(const Output& output, const ClassNames& names) const;

  std::vector<Output> outputs_;
  std::optional<Detections> detections_;
  ui::Texture backdrop_;
  bool is_seeded_;
};

}  // namespace tl
