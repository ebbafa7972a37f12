#include "cli/output_argument.h"

#include <sys/stat.h>

#include "core/error.h"
#include "io/folder.h"

namespace tl::cli {

std::string output_path_of(const Arguments& arguments, const Model& model) {
  struct stat output{};
  if (stat(arguments.output.c_str(), &output) != 0) return arguments.output;
  std::vector<std::string> paths = arguments.files;
  const std::string& first = arguments.files.front();
  const std::string folder = is_folder(first) ? first + '/' : first.substr(0, first.rfind('/') + 1);
  for (const auto& file : model.files()) paths.push_back(concat(folder, model[file.name]));
  for (const std::string& path : paths) {
    struct stat own{};
    if (stat(path.c_str(), &own) == 0 && own.st_dev == output.st_dev && own.st_ino == output.st_ino)
      fail_usage("cannot write ", arguments.output, ": it is a file of the model");
  }
  return arguments.output;
}

}  // namespace tl::cli
