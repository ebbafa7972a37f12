// The text files that people bring beside a model.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "analysis/node_figures.h"
#include "core/model.h"
#include "io/tosa_test.h"

namespace tl {

using Labels = std::vector<std::string>;
using SideFile = std::variant<Labels, NodeFigures, TosaTest>;

enum class SidePurpose : std::uint8_t { any, labels, figures };

// The text is UTF-8. A table in which nodes are named, by id, name or output, gives figures. Throws `invalid`.
SideFile read_side_file(const Model& model, std::string_view file_name, std::string_view text,
                        SidePurpose purpose = SidePurpose::any);

}  // namespace tl
