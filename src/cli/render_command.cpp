#include "api/check.h"
#include "api/open.h"
#include "api/render.h"
#include "cli/commands.h"
#include "io/byte_sink.h"

namespace tl::cli {

ExitStatus render_command(const Arguments& arguments) {
  Document document = open_paths(arguments.files);
  // For the shapes that the file leaves blank.
  check(document);
  const SceneOptions options{.direction =
                                 arguments.direction == "left-right" ? Direction::left_right : Direction::top_down};
  const std::string svg =
      render_svg(document.model, options, arguments.theme == "dark" ? Palette::dark() : Palette::light());
  FileSink sink(arguments.output);
  sink.write(0, std::as_bytes(std::span(svg)));
  sink.commit();
  return fine;
}

}  // namespace tl::cli
