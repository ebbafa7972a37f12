#include "cli/shape_argument.h"

#include "core/error.h"

namespace tl::cli {

std::vector<NamedShape> input_sizes_of(const Arguments& arguments) {
  std::vector<NamedShape> sizes;
  for (const std::string& argument : arguments.shapes) {
    const std::size_t equals = argument.rfind('=');
    if (equals == std::string::npos) fail_usage("--shape takes NAME=1,3,224,224, not ", argument);
    NamedShape& size = sizes.emplace_back(argument.substr(0, equals));
    for (const std::string_view piece : split(std::string_view(argument).substr(equals + 1), ',')) {
      const auto dim = parse_integer(piece);
      if (!dim || *dim < 0) fail_usage("--shape takes NAME=1,3,224,224, not ", argument);
      size.shape.push_back(*dim);
    }
  }
  return sizes;
}

}  // namespace tl::cli
