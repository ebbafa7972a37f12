#include "core/error.h"

#include <array>
#include <utility>

namespace tl {

std::string_view name_of(ErrorKind kind) {
  constexpr std::array names{"invalid", "unsupported", "over-limit", "unpredictable", "usage"};
  return names[std::to_underlying(kind)];
}

Error::Error(ErrorKind kind, std::string cause) : kind_(kind), cause_(std::move(cause)) { compose(); }

void Error::name_file(std::string_view file) {
  if (file_.empty()) file_ = file;
  compose();
}

void Error::name_node(std::string_view node) {
  if (node_.empty()) node_ = node;
  compose();
}

void Error::compose() {
  constexpr std::size_t longest_name = 200;
  message_.clear();
  if (!file_.empty()) message_ += concat(file_, ": ");
  if (!node_.empty()) message_ += concat("node ", shortened(node_, longest_name), ": ");
  message_ += cause_;
  // A name from a file may hold a NUL, at which `what` would end.
  if (message_.contains('\0')) message_ = join(split(message_, '\0'), "\\x00");
}

void fail(ErrorKind kind, std::string cause) { throw Error(kind, std::move(cause)); }

}  // namespace tl
