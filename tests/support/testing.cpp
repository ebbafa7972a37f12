#include "support/testing.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace tl::testing {

Source corpus_file(std::string_view path) {
  const char* chosen = std::getenv("TENSORLOUPE_CORPUS");
  const std::string corpus = chosen != nullptr ? chosen : "../shared/corpus";
  if (access(corpus.c_str(), R_OK) != 0) {
    std::puts(concat("skipped: ", path, " (no corpus at ", corpus, ")").c_str());
    return nullptr;
  }
  return file_source(concat(corpus, "/", path));
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return concat(name_of(error.kind()), ": ", error.what());
  }
  return "no error";
}

Bytes bytes_of(std::initializer_list<int> values) {
  Bytes bytes;
  for (const int value : values) bytes.push_back(static_cast<std::byte>(value));
  return bytes;
}

}  // namespace tl::testing
