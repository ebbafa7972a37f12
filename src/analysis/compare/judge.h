// How much error the precision of the two models explains. docs/compare.md has the table.
#pragma once

#include <vector>

#include "analysis/compare/measure.h"
#include "analysis/compare/structure.h"

namespace tl::compare {

// An error that meets any one of these is fine.
struct Allowance {
  double absolute = 0;
  double relative = 0;  // Of the peak.
  std::optional<double> least_sqnr;

  double largest_error_at(double peak) const { return absolute + relative * peak; }
  bool admits(const Agreement& agreement) const {
    return agreement.largest_error <= largest_error_at(agreement.peak) || (least_sqnr && agreement.sqnr >= *least_sqnr);
  }
};

// For reals that two implementations computed, the coarser with this rounding.
Allowance allowance_for_reals(double rounding, const Tolerances& tolerances);

// Whether each link's error is the layer's own, inherited, or no more than is to be expected.
class Judge {
 public:
  Judge(const Comparison& comparison, const StructureDiff& structure);

  std::vector<Allowance> allowances_of(std::span<const Link> links, std::span<const Measure> measures) const;

 private:
  struct Precision {
    double rounding = 0;  // Of its coarsest real type of 16 bits or more.
    bool is_quantized = false;

    bool operator==(const Precision&) const = default;
  };

  static Precision precision_of(const Flow& flow);
  Allowance allowance_of(const Link& link, const Measure& measure, bool reads_same_steps) const;

  const Comparison& comparison_;
  Precision a_;
  Precision b_;
  bool is_edited_copy_;
  std::vector<bool> is_changed_;  // For each node of B.
};

std::vector<Outcome> outcomes_of(std::span<const Link> links, std::span<const Measure> measures,
                                 std::span<const Allowance> allowances);

}  // namespace tl::compare
