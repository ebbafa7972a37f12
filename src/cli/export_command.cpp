#include "api/export.h"
#include "api/open.h"
#include "cli/commands.h"
#include "cli/output_argument.h"
#include "cli/terminal.h"

namespace tl::cli {

ExitStatus export_command(const Arguments& arguments) {
  const Document document = open_paths(arguments.files);
  FileSink sink(output_path_of(arguments, document.model));
  const ExportReport report = export_weights(document, sink);
  sink.commit();
  for (const Error& error : report.skipped) print_message(concat("skipped ", error.what()));
  print_message(concat("wrote ", counted(report.written, "tensor"), " to ", arguments.output));
  return report.skipped.empty() ? fine : findings;
}

}  // namespace tl::cli
