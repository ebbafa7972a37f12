// Results go to standard output, messages to standard error. Text from a model cannot steer the terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/attribute.h"
#include "core/error.h"

namespace tl::cli {

using Row = std::vector<std::string>;

void print_line(std::string_view line);
void print_json(const Literal& data);
// Aligned columns, indented under a heading. Nothing if there are no rows.
void print_table(std::string_view heading, const std::vector<Row>& rows);

void print_message(std::string_view message);
void print_error(const Error& error);

// A line that overwrites itself, once a job has taken a second, and only where a person is watching.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(std::uint64_t done, std::uint64_t total);

 private:
  bool is_watched_;
  bool is_shown_ = false;
  double next_second_;
};

}  // namespace tl::cli
