// The files of schemas/, by the family of operators that they belong to. The build embeds them (embedded_families.cpp);
// the page's modules fetch them, one family at a time, and define this function and catalog_families() themselves.
#pragma once

#include <span>
#include <string_view>

#include "core/embedded_file.h"

namespace tl {

// At least FAMILY/*.json of schemas/catalog, and the compiled wire schemas FAMILY.bfbs and FAMILY_*.bfbs. They last as
// long as the program. Only on the page's main thread, which cannot wait, are there none until they have arrived.
std::span<const EmbeddedFile> files_of_family(std::string_view family);

}  // namespace tl
