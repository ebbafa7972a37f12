#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace tensorloupe {

enum class ErrorKind : std::uint8_t {
  invalid,        // The file is wrong.
  unsupported,    // The file is valid, but asks for something that Tensorloupe does not do.
  over_limit,     // The file or the run is too large.
  unpredictable,  // The graph is valid, but its format promises no result for these values.
  usage,          // The call is wrong: a file that does not exist, or an input that does not fit.
};

// Its message names the file, the node and the cause.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  ErrorKind kind() const noexcept { return kind_; }

 private:
  ErrorKind kind_;
};

}  // namespace tensorloupe
