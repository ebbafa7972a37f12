// Gets the catalogs from the host. It is linked by name, so catalog/embedded_families.cpp is never taken from its
// archive.
#include <emscripten.h>

#include <list>
#include <map>

#include "catalog/catalog.h"
#include "catalog/family_files.h"
#include "core/text.h"

// Gives the file's size, or -1, and copies it if there is a destination.
// clang-format off
EM_JS(int, host_family_file, (const char* family, const char* name, void* destination), {
  const file = Module.host.familyFile(UTF8ToString(family >>> 0), UTF8ToString(name >>> 0));
  if (file && destination) HEAPU8.set(new Uint8Array(file), destination >>> 0);
  return file ? file.byteLength : -1;
});
EM_JS_DEPS(families, "$UTF8ToString");
// clang-format on

namespace tl {
namespace {

using Content = std::vector<unsigned char>;

struct Family {
  Content names;  // One a line.
  std::list<Content> contents;
  std::vector<EmbeddedFile> files;
};

Content fetch(const std::string& family, const std::string& name) {
  Content content(std::max(host_family_file(family.c_str(), name.c_str(), nullptr), 0));
  if (!content.empty()) host_family_file(family.c_str(), name.c_str(), content.data());
  return content;
}

}  // namespace

std::vector<std::string> catalog_families() {
  const std::vector<std::string_view> names = split(TENSORLOUPE_FAMILIES, ' ');
  return {names.begin(), names.end()};
}

std::span<const EmbeddedFile> files_of_family(std::string_view name) {
  static std::map<std::string, Family> families;
  auto& [key, family] = *families.try_emplace(std::string(name)).first;
  if (!family.files.empty()) return family.files;
  family.names = fetch(key, "index");
  for (const std::string_view file : split(as_text(std::as_bytes(std::span(family.names))), '\n'))
    family.files.push_back({file, family.contents.emplace_back(fetch(key, std::string(file)))});
  return family.files;
}

}  // namespace tl
