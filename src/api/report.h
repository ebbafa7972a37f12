// One HTML file that holds the viewer and a model, and works with no server.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/byte_source.h"
#include "io/byte_sink.h"

namespace tl {

// Of the model's files together. A browser has the page in memory several times over while it reads it.
constexpr std::uint64_t most_report_bytes = 250'000'000;

struct Report {
  std::vector<Source> files;  // The model's own comes first.
  std::string_view svg;       // Shown until the viewer has started, without JavaScript, and in print.
  std::string_view viewer;    // The HTML that scripts/bundle/standalone.ts makes.
  // The element's attributes; either may be empty.
  std::string_view direction;
  std::string_view theme;
};

// Returns the names of the files that were left out for their size. Throws `over_limit` if the model's own is too
// large.
std::vector<std::string> write_report(const Report& report, ByteSink& sink);

}  // namespace tl
