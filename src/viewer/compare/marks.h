// The colours by which the graphs and the tables of a comparison tell what was found.
#pragma once

#include <optional>

#include "viewer/compare/comparison.h"

namespace tl {

// From the mildest to the gravest: a box that holds several nodes shows its last.
enum class Mark : std::uint8_t { none, agrees, inherited, changed, added, removed, diverges };

Mark mark_of(compare::Outcome outcome);
Color color_of(Mark mark);

// For the comparison's subject. Nothing while that has no result, or is not about that side.
std::optional<Painting> painting_of(const Comparison& comparison, Side side);
bool is_comparison_painting(const std::optional<Painting>& painting);

}  // namespace tl
