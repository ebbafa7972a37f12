// What the panels and the shell share: the open model, the view of it, and the line to the workers.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/node_figures.h"
#include "analysis/plane.h"
#include "catalog/catalog.h"
#include "core/model.h"
#include "viewer/graph_view.h"
#include "viewer/link.h"
#include "viewer/run_inputs.h"

namespace tl {

struct LegendEntry {
  std::function<Color()> color;  // In the theme of the moment.
  std::string label;
};

// Colours for the graph's boxes, in place of their categories'.
struct Painting {
  std::string title;
  std::vector<LegendEntry> legend;
  // One for each box. It is asked again when the scene or the theme changes.
  std::function<std::vector<Color>(const Scene&)> colors_of;
};

// A constant, which the decoder can read, an output of a run, or a value inside the last run, which the executor has.
struct TensorChoice {
  std::string name;
  ValueId constant;
  std::shared_ptr<const Tensor> result;
  ValueId computed;
  std::optional<Plane> plane;  // To show as a heat map.

  bool operator==(const TensorChoice&) const = default;
};

struct GivenLabels {
  std::string file_name;
  std::vector<std::string> names;
};

struct GivenFigures {
  std::string file_name;
  std::string account;  // Of how its rows matched.
  std::vector<FigureColumn> columns;
};

struct Loading {
  std::string name;
  std::string stage;
  float share = 0;
};

class Workspace {
 public:
  explicit Workspace(std::function<void(const Message&)> post);

  Link link;
  // Its ids hold while the file is open, but it is replaced after each analysis: keep no references into it.
  Model model;
  std::vector<Model> tables;  // Files that came with the model and are only listings.
  std::string file_name;      // Empty while nothing is open.
  GraphView view;

  // Grows with each model that an analysis gives; 0 until the checks and shape inference are done.
  std::uint32_t analysis_number = 0;
  // Grows whenever the description of the selection may have changed.
  std::uint32_t details_number = 0;
  // Grows whenever the graph's colours may have.
  std::uint32_t painting_number = 0;

  std::optional<TensorChoice> tensor;  // For the panel named "Tensor".
  RunInputs inputs;
  GivenLabels labels;
  std::optional<GivenFigures> given_figures;  // Until the panel named "Inside" takes them.
  std::uint32_t run_number = 0;               // Differs for each run; 0 while the executor holds none.
  std::optional<Loading> loading;
  std::string error;

  std::string panel;           // The name of the one in sight; empty for none.
  bool wants_run = false;      // Until the panel named "Run" starts it.
  bool focuses_panel = false;  // For one frame: the panel's first field should take the keyboard.
  std::string theme_choice;    // "light", "dark" or empty.
  bool has_controls = true;
  bool shows_minimap = true;
  bool shows_help = false;

  bool has_graph() const { return !model.graphs().empty(); }
  // Empty until its files have arrived, which the first call asks for.
  const Catalog& catalog(std::string_view family);
  const Catalog& model_catalog() { return catalog(model[model.header.catalog]); }
  // The open file's name with another ending, for what is saved from it.
  std::string file_name_with(std::string_view ending) const;

  // Takes the decoder's `opened`.
  void open(const Message& opened);
  void close();
  // Asks for the checks and shape inference. Each size has the fields `name` and `shape`.
  void analyse(const std::vector<Fields>& input_sizes = {});

  void inspect(TensorChoice choice);
  void inspect(ValueId constant) { inspect({.name = std::string(model[model[constant].id]), .constant = constant}); }
  const std::optional<Painting>& painting() const { return painting_; }
  void paint(std::optional<Painting> painting);

 private:
  void forget_results();

  std::map<std::string, Catalog, std::less<>> catalogs_;
  std::optional<Painting> painting_;
};

}  // namespace tl
