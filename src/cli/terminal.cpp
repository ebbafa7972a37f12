#include "cli/terminal.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <ctime>

#include "core/literal_json.h"
#include "core/text.h"

namespace tl::cli {
namespace {

void write(std::FILE* stream, std::string_view text) { std::fwrite(text.data(), 1, text.size(), stream); }

std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

double seconds_now() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

// Under Node, isatty holds for every standard stream.
bool is_terminal(int descriptor) {
  struct stat status{};
  return isatty(descriptor) != 0 && fstat(descriptor, &status) == 0 && S_ISCHR(status.st_mode);
}

}  // namespace

void print_line(std::string_view line) { write(stdout, printable(line) + '\n'); }

void print_json(const Literal& data) { write(stdout, json_text(data, 2) + '\n'); }

void print_table(std::string_view heading, const std::vector<Row>& rows) {
  if (rows.empty()) return;
  // One long name should not push every other row to the right.
  constexpr std::size_t widest = 48;
  std::vector<std::size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::clamp(width_of(printable(row[column])), widths[column], widest);
    }
  }
  if (!heading.empty()) write(stdout, concat('\n', printable(heading), '\n'));
  for (const Row& row : rows) {
    std::string line = heading.empty() ? "" : "  ";
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (widths[column] == 0) continue;
      const std::string cell = printable(row[column]);
      line += cell;
      line.append(2 + widths[column] - std::min(widths[column], width_of(cell)), ' ');
    }
    write(stdout, line.substr(0, line.find_last_not_of(' ') + 1) + '\n');
  }
}

void print_message(std::string_view message) {
  std::fflush(stdout);
  write(stderr, printable(message) + '\n');
}

void print_error(const Error& error) {
  // A list of causes has a line for each. They are indented, so that a model's text cannot pose as another message.
  std::string lead = concat(error.kind() == ErrorKind::usage ? "error" : name_of(error.kind()), ": ");
  for (const std::string_view line : split(error.what(), '\n')) {
    print_message(concat(lead, line));
    lead = "  ";
  }
}

ProgressLine::ProgressLine() : is_watched_(is_terminal(STDERR_FILENO)), next_second_(seconds_now() + 1) {}

ProgressLine::~ProgressLine() {
  if (is_shown_) write(stderr, "\r\x1b[K");
}

void ProgressLine::show(std::uint64_t done, std::uint64_t total) {
  if (!is_watched_ || seconds_now() < next_second_) return;
  next_second_ = seconds_now() + 0.2;
  is_shown_ = true;
  write(stderr, concat("\r\x1b[KRunning: step ", done, " of ", total));
}

}  // namespace tl::cli
