#include <algorithm>

#include "api/check.h"
#include "api/open.h"
#include "api/open_given.h"
#include "api/render.h"
#include "api/report.h"
#include "cli/commands.h"
#include "cli/output_argument.h"
#include "cli/terminal.h"
#include "core/embedded_file.h"
#include "core/text.h"
#include "io/byte_sink.h"
#include "io/folder.h"

namespace tl {

std::span<const EmbeddedFile> report_files();

namespace cli {
namespace {

bool is_page(std::string_view path) {
  return equal_ignoring_case(extension_of(path), ".html") || equal_ignoring_case(extension_of(path), ".htm");
}

// A name comes before a position, as in the element's attribute.
GraphId chosen_graph(const Model& model, std::string_view key) {
  if (key.empty()) return {0};
  const auto graphs = model.graphs();
  const auto named = std::ranges::find(graphs, key, [&](const Graph& graph) { return model[graph.name]; });
  const std::int64_t position = named != graphs.end() ? named - graphs.begin() : parse_integer(key).value_or(-1);
  if (position < 0 || position >= std::ssize(graphs))
    fail_usage("no graph has the name or position ", key, "; the model has ", counted(graphs.size(), "graph"));
  return {static_cast<std::uint32_t>(position)};
}

// It runs before the viewer starts.
std::string script_that_opens(GraphId graph) {
  if (graph.index == 0) return "";
  return concat("<script>document.querySelector('tensor-loupe').setAttribute('graph', '", graph.index, "')</script>\n");
}

// The model, the weights that were found for it, and any notes.
std::vector<Source> files_for_page(const Document& document, const std::vector<std::string>& paths) {
  std::vector<Source> files;
  const auto records = document.model.files();
  for (std::size_t index = 0; index < records.size(); ++index) {
    if (records[index].is_missing) continue;
    // With its folder, by which the page tells namesakes apart.
    const std::string_view name = document.model[records[index].name];
    files.push_back(name.contains('/') ? renamed(document.sources[index], name) : document.sources[index]);
  }
  for (const std::string& path : paths) {
    if (is_folder(path) || is_archive(*file_source(path))) continue;
    // The document may hold a converted copy.
    const auto same =
        std::ranges::find(files, file_name_of(path), [](const Source& file) { return file_name_of(file->name()); });
    (same == files.end() ? files.emplace_back() : *same) = file_source(path);
  }
  return files;
}

void write_page(const Arguments& arguments, const Document& document, GraphId graph, std::string_view svg,
                ByteSink& sink) {
  if (report_files().empty())
    fail_unsupported("this build holds no viewer to put in a page; scripts/build makes one that does");
  const std::string viewer = concat(script_that_opens(graph), report_files().front().text());
  const Report report{.files = files_for_page(document, arguments.files),
                      .svg = svg,
                      .viewer = viewer,
                      .direction = arguments.direction,
                      .theme = arguments.theme};
  for (const std::string& name : write_report(report, sink))
    print_message(
        concat("warning: ", name, " is left out, since a page holds at most ", byte_size_text(most_report_bytes)));
}

}  // namespace

ExitStatus render_command(const Arguments& arguments) {
  Document document = open_paths(arguments.files);
  // For the shapes that the file leaves blank.
  check(document);
  const SceneOptions options{
      .graph = chosen_graph(document.model, arguments.graph),
      .direction = arguments.direction == "left-right" ? Direction::left_right : Direction::top_down};
  const std::string svg =
      render_svg(document.model, options, arguments.theme == "dark" ? Palette::dark() : Palette::light(),
                 small_constants_of(document));
  FileSink sink(output_path_of(arguments, document.model));
  if (is_page(arguments.output)) {
    write_page(arguments, document, options.graph, svg, sink);
  } else {
    if (const auto extension = extension_of(arguments.output);
        !extension.empty() && !equal_ignoring_case(extension, ".svg"))
      print_message(concat("warning: ", arguments.output, " gets SVG, since render writes only .svg and .html"));
    sink.write(0, std::as_bytes(std::span(svg)));
  }
  sink.commit();
  return fine;
}

}  // namespace cli
}  // namespace tl
