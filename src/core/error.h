#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>

#include "core/text.h"

namespace tl {

enum class ErrorKind : std::uint8_t {
  invalid,        // The file is wrong.
  unsupported,    // The file is valid, but asks for something that we do not do.
  over_limit,     // The file is past one of core/limits.h.
  unpredictable,  // The graph is valid, but its format promises no result for these values.
  usage,          // The caller asked for something that makes no sense, such as an input of the wrong shape.
};

// "invalid", "unsupported", "over-limit", "unpredictable", "usage"
std::string_view name_of(ErrorKind kind);

// Code that throws knows the cause; callers further up add the node and the file.
class Error : public std::exception {
 public:
  Error(ErrorKind kind, std::string cause);

  ErrorKind kind() const { return kind_; }
  const std::string& cause() const { return cause_; }
  const std::string& file() const { return file_; }
  const std::string& node() const { return node_; }
  // "model.ms: node conv1: the cause"
  const char* what() const noexcept override { return message_.c_str(); }

  // The first file and the first node named are the closest to the fault, so they stay.
  void name_file(std::string_view file);
  void name_node(std::string_view node);

 private:
  void compose();

  ErrorKind kind_;
  std::string cause_;
  std::string file_;
  std::string node_;
  std::string message_;
};

[[noreturn]] void fail(ErrorKind kind, std::string cause);

template <class... Parts>
[[noreturn]] void fail_invalid(const Parts&... parts) {
  fail(ErrorKind::invalid, concat(parts...));
}

template <class... Parts>
[[noreturn]] void fail_unsupported(const Parts&... parts) {
  fail(ErrorKind::unsupported, concat(parts...));
}

template <class... Parts>
[[noreturn]] void fail_over_limit(const Parts&... parts) {
  fail(ErrorKind::over_limit, concat(parts...));
}

template <class... Parts>
[[noreturn]] void fail_unpredictable(const Parts&... parts) {
  fail(ErrorKind::unpredictable, concat(parts...));
}

template <class... Parts>
[[noreturn]] void fail_usage(const Parts&... parts) {
  fail(ErrorKind::usage, concat(parts...));
}

}  // namespace tl
