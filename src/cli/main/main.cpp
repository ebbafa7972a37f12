#include <CLI/CLI.hpp>
#include <cstdio>
#include <new>
#include <stdexcept>

#include "api/inputs.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "core/error.h"

namespace tl::cli {
namespace {

ExitStatus status_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::invalid: return invalid_file;
    case ErrorKind::unsupported: return unsupported_file;
    case ErrorKind::over_limit: return over_limit;
    case ErrorKind::unpredictable: return findings;
    case ErrorKind::usage: return wrong_call;
  }
  std::unreachable();
}

class Parser {
 public:
  Parser() {
    app_.set_version_flag("--version", TENSORLOUPE_VERSION);
    app_.require_subcommand(1);
    // The message quotes arguments, and a shell's wildcard makes those of a stranger's file names.
    app_.failure_message([](const CLI::App* /*app*/, const CLI::Error& error) {
      return concat(printable(error.what()), "\nRun with --help for more information.\n");
    });
    app_.footer(
        "The npm package also has `view FILE`, which opens a model in the browser.\n"
        "Exit status: 0 fine; 1 findings; 2 wrong call; 3 invalid file; 4 unsupported; 5 over a limit.");

    CLI::App& inspect =
        add_model_command("inspect", "Show a file's format, inputs and outputs, operators and cost", inspect_command);
    add_shapes(inspect);
    add_json(inspect);

    CLI::App& check = add_model_command("check", "List what is wrong with a file", check_command);
    check.add_option("--support", arguments_.support, "Say which nodes this op-info file lists")->type_name("OPINFO");
    add_shapes(check);
    add_json(check);

    CLI::App& run = add_model_command("run", "Run a model", run_command);
    add_run_options(run);
    run.add_option("--output", arguments_.output, "Save the outputs")->type_name("FILE.npz");
    run.add_flag("--capture", arguments_.capture, "Also keep every intermediate value");
    run.add_flag("--reference", arguments_.reference,
                 "Use the plain kernels and fuse nothing: slow, for a second opinion");

    add_diff();

    CLI::App& render = add_model_command("render", "Draw the graph", render_command);
    render.add_option("--output", arguments_.output, "Where to save it")->type_name("FILE.svg|FILE.html")->required();
    render.add_option("--graph", arguments_.graph, "Which graph, if not the entry graph")->type_name("NAME|POSITION");
    render.add_option("--direction", arguments_.direction, "Of the edges")
        ->check(CLI::IsMember({"top-down", "left-right"}));
    render.add_option("--theme", arguments_.theme, "The colours")->check(CLI::IsMember({"light", "dark"}));

    CLI::App& weights = add_model_command("export", "Save all weights", export_command);
    weights.add_option("--output", arguments_.output, "Where to save them")->type_name("FILE.npz")->required();

    CLI::App& ops = add_command("ops", "Browse the operator catalogs", ops_command);
    ops.add_option("FAMILY", arguments_.family, "A family, as listed when it is left out");
    ops.add_option("OPERATOR", arguments_.operator_name, "One of its operators");
    ops.add_option("--search", arguments_.search,
                   "List the operators whose name, summary or attributes hold this text");
    add_json(ops);
  }

  int run(int count, char** words) {
    try {
      app_.parse(count, words);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? fine : wrong_call;
    }
    return command_(arguments_);
  }

 private:
  using Command = ExitStatus (*)(const Arguments&);

  CLI::App& add_command(const std::string& name, const std::string& summary, Command command) {
    return *app_.add_subcommand(name, summary)->callback([this, command] { command_ = command; });
  }

  CLI::App& add_model_command(const std::string& name, const std::string& summary, Command command) {
    CLI::App& app = add_command(name, summary, command);
    app.add_option("FILE", arguments_.files,
                   "The model, or its folder or .zip; then any weights or notes that do not lie beside it")
        ->required();
    return app;
  }

  void add_diff() {
    CLI::App& diff = add_command("diff", "Compare two models, or a model with a folder of dumps", diff_command);
    diff.footer("With --input or --seed the models are run, and every layer's values are compared.");
    diff.add_option("FILES", arguments_.files, "A, the reference; then B, a model or dumps")->expected(2)->required();
    add_run_options(diff);
    diff.add_option("--input-b", arguments_.inputs_of_b, "For a B that cannot be fed from A's input")
        ->type_name("[NAME=]FILE")
        ->allow_extra_args(false);
    diff.add_option("--atol", arguments_.tolerances.absolute, "The absolute tolerance")
        ->check(CLI::NonNegativeNumber)
        ->capture_default_str();
    diff.add_option("--rtol", arguments_.tolerances.relative, "The relative tolerance; else it follows from the types")
        ->check(CLI::NonNegativeNumber);
    diff.add_option("--min-sqnr", arguments_.tolerances.least_sqnr, "In dB: the least for a quantised layer on its own")
        ->capture_default_str();
    diff.add_option("--rank", arguments_.ranking, "What the table of values is sorted by")
        ->check(CLI::IsMember({"sqnr", "cosine", "error", "own", "order"}));
    diff.add_flag("--values-only", arguments_.values_only,
                  "Run the models, and count no change that leaves the values");
    add_json(diff);
  }

  void add_run_options(CLI::App& app) {
    app.add_option("--input", arguments_.inputs,
                   "A .npz, .npy, raw file or TOSA desc.json; inputs left out get seeded values")
        ->type_name("[NAME=]FILE")
        ->allow_extra_args(false);
    app.add_flag("--transpose", arguments_.transpose,
                 "Move an input's channels between first and last place to make it fit");
    add_shapes(app);
    app.add_option("--seed", arguments_.seed, "For seeded inputs")
        ->capture_default_str()
        ->each([this](const std::string&) { arguments_.is_seeded = true; });
    app.add_option("--memory-limit", arguments_.memory_limit, "Stop a run that needs more")
        ->transform(CLI::AsSizeValue(true))
        ->type_name("BYTES");
    app.add_option("--loop-limit", arguments_.loop_limit, "Stop a run whose loops take more steps")
        ->capture_default_str();
  }

  void add_json(CLI::App& app) { app.add_flag("--json", arguments_.json, "Print JSON"); }

  void add_shapes(CLI::App& app) {
    app.add_option("--shape", arguments_.shapes, "The size of an input that the model leaves open")
        ->type_name("NAME=1,3,224,224")
        ->allow_extra_args(false);
  }

  CLI::App app_{"View, check and run neural-network model files.", "tensorloupe"};
  Arguments arguments_;
  Command command_ = nullptr;
};

}  // namespace
}  // namespace tl::cli

int main(int count, char** words) {
  using namespace tl::cli;
  try {
    const int status = Parser().run(count, words);
    // A report that is sent to a full disk must not pass for a whole one.
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) tl::fail_usage("cannot write to standard output");
    return status;
  } catch (const tl::TransposeWouldFit& error) {
    print_message(tl::concat("error: ", error.what(), ": add --transpose"));
    return wrong_call;
  } catch (const tl::Error& error) {
    print_error(error);
    return status_of(error.kind());
  } catch (const std::bad_alloc&) {
    print_message("over-limit: out of memory");
    return over_limit;
  } catch (const std::length_error&) {
    print_message("over-limit: this needs more memory than can be addressed");
    return over_limit;
  }
}
