#include "api/report.h"

#include <algorithm>
#include <span>

#include "core/error.h"
#include "core/text.h"

namespace tl {
namespace {

// web/report.ts decodes each piece on its own.
constexpr std::uint64_t piece_bytes = std::uint64_t{3} << 20;

std::string base64_of(std::span<const std::byte> bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    std::uint32_t group = 0;
    for (std::size_t index = 0; index < count; ++index)
      group |= std::to_integer<std::uint32_t>(bytes[at + index]) << (16 - 8 * index);
    for (std::size_t index = 0; index <= count; ++index)
      text[at / 3 * 4 + index] = digits[(group >> (18 - 6 * index)) & 63U];
  }
  return text;
}

std::string attribute(std::string_view name, std::string_view value) {
  return value.empty() ? "" : concat(" ", name, "=\"", markup_text(value), "\"");
}

class PageWriter {
 public:
  explicit PageWriter(ByteSink& sink) : sink_(sink) {}

  void add(std::string_view html) {
    sink_.write(size_, std::as_bytes(std::span(html)));
    size_ += html.size();
  }

  void add_file(const ByteSource& file) {
    add(concat("<div hidden", attribute("data-file", file.name()), ">\n"));
    for (std::uint64_t offset = 0; offset < file.size(); offset += piece_bytes) {
      add("<script type=\"text/plain\">");
      add(base64_of(file.read(offset, std::min(piece_bytes, file.size() - offset))));
      add("</script>\n");
    }
    add("</div>\n");
  }

 private:
  ByteSink& sink_;
  std::uint64_t size_ = 0;
};

}  // namespace

std::vector<std::string> write_report(const Report& report, ByteSink& sink) {
  const ByteSource& model = *report.files.front();
  if (model.size() > most_report_bytes) {
    fail_over_limit(model.name(), " has ", byte_size_text(model.size()), ", and a page holds at most ",
                    byte_size_text(most_report_bytes), ": render it as SVG");
  }
  const std::string description = attribute("alt", concat("Graph of ", model.name()));
  PageWriter page(sink);
  page.add(concat("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n",
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
                  "<link rel=\"icon\" href=\"data:,\">\n<title>", markup_text(model.name()), "</title>\n",
                  "<tensor-loupe controls", description, attribute("direction", report.direction),
                  attribute("theme", report.theme), "><img", description, " src=\"data:image/svg+xml;base64,"));
  page.add(base64_of(std::as_bytes(std::span(report.svg))));
  page.add("\"></tensor-loupe>\n");

  std::vector<std::string> left_out;
  std::uint64_t room = most_report_bytes;
  for (const Source& file : report.files) {
    if (file->size() > room) {
      left_out.push_back(file->name());
      continue;
    }
    room -= file->size();
    page.add_file(*file);
  }
  page.add(report.viewer);
  return left_out;
}

}  // namespace tl
