// The inputs that the viewer's RunInputs put into a request.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "api/inputs.h"
#include "viewer/message/message.h"

namespace tl {

struct RequestedInputs {
  std::vector<InputFile> files;
  InputOptions options;
  std::vector<Source> other_files;  // Those that come before the inputs' own: the model's.
};

RequestedInputs inputs_in(const Message& request);

// For RunOptions::progress. The request must outlive it.
std::function<void(std::uint64_t done, std::uint64_t total)> progress_of(const Message& request);

}  // namespace tl
