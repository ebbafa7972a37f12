// Two tensors of one size, laid over each other element by element, whatever their layouts and quantisation.
#pragma once

#include <optional>

#include "analysis/compare/arrangement.h"
#include "analysis/compare/reals.h"
#include "analysis/compare/results.h"

namespace tl::compare {

// The places at which a tensor is sampled depend on its size alone. A small one is read whole.
std::size_t sample_count(std::size_t size);
std::size_t sample_place(std::size_t sample, std::size_t size);

// Zero for two NaNs or equal infinities, and infinite for only one.
double error_between(double a, double b);

// An element is out of tolerance if its error is above absolute + relative * |a|.
struct ElementLimit {
  double absolute = 0;
  double relative = 0;
};

class Overlay {
 public:
  // Finds the order of axes in which they agree best. Where none does, the shapes and then `likely` decide.
  // Integers with no scale are fitted to the other side, unless that stores the same type.
  Overlay(const Operand& a, const Operand& b, ChannelMove likely = ChannelMove::none);
  // For another B, laid out and scaled as that of `like`.
  Overlay(const Overlay& like, const Tensor& b);

  ChannelMove move() const { return arrangement_.move; }
  bool is_fitted() const { return fit_.has_value(); }
  // The coarser of the two; 0 for reals.
  double step() const;
  // Whether both are integers that count the same steps.
  bool share_steps() const;

  Agreement agreement() const;
  // The index is in B's shape, and the offset counts through A.
  std::optional<Mismatch> first_mismatch(ElementLimit limit) const;
  // A, as near as B's type, scale and layout can hold it.
  Tensor a_as_b() const;

 private:
  struct Fit {
    bool is_of_a = false;
    double gain = 1;
    double offset = 0;
  };

  void fit();
  void apply_fit();
  double sampled_error(const Arrangement& arrangement) const;

  Operand operand_a_;
  Operand operand_b_;
  bool is_as_stored_;
  Reals a_;
  Reals b_;
  std::optional<Fit> fit_;
  Arrangement arrangement_;
};

}  // namespace tl::compare
