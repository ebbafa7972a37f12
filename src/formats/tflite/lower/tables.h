// Real functions of quantised values, as LiteRT tabulates them.
#pragma once

#include <algorithm>
#include <cmath>

#include "formats/tflite/lower/operands.h"

namespace tl::tflite {

// The function of the node's first input, in the form of its output.
Var tabulated(NodeLowering& n, const std::function<float(float)>& function);

// x holds int16 numbers as int32. The table has 513 entries, between which it interpolates.
Var interpolate(Builder& b, const prim::Integers& table, Var x);

// Over all of int16. Each entry is moved by half the error that interpolation makes in the middle of its step.
template <class Real>
prim::Integers interpolation_table(Real x_scale, std::int64_t x_zero_point, Real y_scale,
                                   const std::function<Real(Real)>& function) {
  constexpr int steps = 512;
  constexpr Real low = -32768;
  constexpr Real high = 32767;
  const Real first = x_scale * (low - static_cast<Real>(x_zero_point));
  const Real last = x_scale * (high - static_cast<Real>(x_zero_point));
  const Real step = (last - first) / steps;
  const Real gain = 65536 / ((y_scale * high) - (y_scale * low));
  const auto entry = [&](Real y) { return std::isnan(y) ? 0 : static_cast<std::int64_t>(std::clamp(y, low, high)); };
  prim::Integers table;
  for (int i = 0; i < steps; ++i) {
    const Real x = first + (static_cast<Real>(i) * step);
    const Real here = std::round(function(x) * gain);
    const Real between = std::round(((function(first + (static_cast<Real>(i + 1) * step)) * gain) + here) / 2);
    table.push_back(entry(here - std::round((between - std::round(function(x + (step / 2)) * gain)) / 2)));
  }
  table.push_back(entry(std::round(function(last) * gain)));
  return table;
}

}  // namespace tl::tflite
