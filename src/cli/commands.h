// The commands of the command line. Each returns its exit status, or throws an Error.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/compare/results.h"
#include "core/limits.h"

namespace tl::cli {

enum ExitStatus : std::uint8_t { fine, findings, wrong_call, invalid_file, unsupported_file, over_limit };

// What was typed. Each command reads the members that it declared.
struct Arguments {
  std::vector<std::string> files;  // A model, and then any notes on it.
  std::string output;
  bool json = false;
  std::vector<std::string> shapes;  // NAME=1,3,224,224
  std::string support;

  std::vector<std::string> inputs;  // FILE or NAME=FILE
  std::uint64_t seed = 0;
  bool transpose = false;
  bool capture = false;
  bool reference = false;
  std::uint64_t memory_limit = limits::run_memory_bytes;
  std::uint64_t loop_limit = limits::loop_steps;

  std::vector<std::string> inputs_of_b;
  bool is_seeded = false;  // A seed was named.
  bool values_only = false;
  compare::Tolerances tolerances;
  std::string ranking;

  std::string graph;
  std::string direction;
  std::string theme;

  std::string family;
  std::string operator_name;
  std::string search;
};

ExitStatus inspect_command(const Arguments& arguments);
ExitStatus check_command(const Arguments& arguments);
ExitStatus run_command(const Arguments& arguments);
ExitStatus diff_command(const Arguments& arguments);
ExitStatus render_command(const Arguments& arguments);
ExitStatus export_command(const Arguments& arguments);
ExitStatus ops_command(const Arguments& arguments);

}  // namespace tl::cli
