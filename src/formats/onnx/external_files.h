// The files that hold a model's external data.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "formats/format.h"

namespace tl::onnx {

class ExternalFiles {
 public:
  // The index that the file will have among the document's sources, after the model's own.
  std::uint32_t source_of(const std::string& location);
  // Looks for each file, and reports those that lie outside the model's folder.
  void add_to(Document& document, const FindFile& find_file) const;

 private:
  std::vector<std::string> locations_;
  std::unordered_map<std::string, std::uint32_t> sources_;
};

// The same index, once the files are added.
std::uint32_t source_of(const Model& model, std::string_view location);

}  // namespace tl::onnx
