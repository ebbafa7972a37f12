// What unit tests share. They run with the checkout as their working directory.
#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>

#include "core/byte_source.h"
#include "core/error.h"
#include "core/tensor.h"

namespace tl::testing {

// A file of the corpus of real models. Without the corpus it is null, and says aloud that the case is skipped.
Source corpus_file(std::string_view path);

// "kind: message" of the Error that the action throws, or "no error".
std::string error_of(const std::function<void()>& action);

Bytes bytes_of(std::initializer_list<int> values);

}  // namespace tl::testing

// CHECK_FAILS(decode(file), "invalid", "cut off")
#define CHECK_FAILS(expression, kind, part)                                                              \
  do {                                                                                                   \
    const std::string outcome = ::tl::testing::error_of([&] { (void)(expression); });                    \
    CHECK_MESSAGE((outcome.starts_with(kind ": ") && outcome.find(part) != std::string::npos), outcome); \
  } while (false)
