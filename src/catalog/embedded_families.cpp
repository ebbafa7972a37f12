#include "catalog/catalog.h"
#include "catalog/family_files.h"

namespace tl {

std::span<const EmbeddedFile> schema_files();

std::vector<std::string> catalog_families() {
  std::vector<std::string> families;
  for (const EmbeddedFile& file : schema_files()) {
    if (file.name.ends_with("/family.json")) families.emplace_back(file.name.substr(0, file.name.find('/')));
  }
  return families;
}

std::span<const EmbeddedFile> files_of_family(std::string_view /*family*/) { return schema_files(); }

}  // namespace tl
