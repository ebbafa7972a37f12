// Files that are not what they were taken for.
#pragma once

#include <span>
#include <string_view>

#include "api/open_given.h"
#include "formats/document.h"

namespace tl {

// A Git LFS pointer or a server's error page.
bool is_placeholder(const ByteSource& file);
// Throws `invalid` for one, saying what it is.
void refuse_placeholder(const ByteSource& file);
// For weights that are missing from the document under that name, since all there is of them is a placeholder.
void explain_placeholder(Document& document, std::string_view name, const ByteSource& file);

// For files that no format recognises: throws an error that names one, and says what it is.
[[noreturn]] void refuse_foreign_files(std::span<const GivenFile> files);

}  // namespace tl
