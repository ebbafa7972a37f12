// Fourier transforms of complex and real signals. Axes are not negative.
#pragma once

#include "program/builder.h"

namespace tl {

struct Complex {
  Var real;
  Var imaginary;
};

// From and to pairs on the last axis.
Complex parts_of(Builder& b, Var pairs);
Var pairs_of(Builder& b, Complex x);
Complex as_complex(Builder& b, Var real);

// Cut, or filled up with zeros, at the end of the axis. A size of -1 changes nothing.
Var fitted(Builder& b, Var x, std::int64_t axis, std::int64_t size);
Complex fitted(Builder& b, Complex x, std::int64_t axis, std::int64_t size);

// The inverse divides by the length.
Complex transformed(Builder& b, Complex x, std::int64_t axis, bool inverse);
// The first length / 2 + 1 frequencies, which determine a real signal; and that signal again.
Complex half_spectrum(Builder& b, Complex spectrum, std::int64_t axis);
Var signal_of_half(Builder& b, Complex half, std::int64_t axis, std::int64_t length);

}  // namespace tl
