// What --input, --seed, --shape and --transpose mean, for each command that runs a model.
#pragma once

#include <vector>

#include "api/inputs.h"
#include "cli/commands.h"

namespace tl::cli {

// A TOSA test's desc.json stands for the files that it names.
std::vector<InputFile> input_files_of(const Arguments& arguments);

// Says on standard error which inputs were seeded.
std::vector<NamedTensor> inputs_of(const Document& document, const Arguments& arguments);

// Where a desc.json stands in the model's place, the same call with its model and its inputs.
Arguments with_test_unfolded(Arguments arguments);

}  // namespace tl::cli
