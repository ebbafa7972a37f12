#include "formats/onnx/decode.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "formats/onnx/graph_reader.h"
#include "formats/onnx/layouts.h"
#include "formats/onnx/quantization.h"

namespace tl::onnx {
namespace {

constexpr std::uint32_t ir_version_field = 1;
constexpr std::uint32_t model_version_field = 5;
constexpr std::uint32_t graph_field = 7;
constexpr auto fields_with_length = std::to_array<std::uint32_t>({2, 3, 4, 6, 7, 8, 14, 20, 25, 26});
constexpr int most_sniffed_fields = 1000;
// Before it, a model named no operator set.
constexpr std::int64_t first_ir_with_imports = 3;

struct ModelMessage {
  std::int64_t ir_version = 0;
  Extent graph;
  std::vector<Extent> functions;
  OperatorSets sets;
  Attributes metadata;
  bool has_training = false;
};

ModelMessage parse_model(FileWindow& window) {
  ModelMessage model;
  const auto add_text = [&](const char* name, const Fields& field) {
    if (field.extent().length > 0) model.metadata.push_back({name, Literal::of_string(field.text())});
  };
  for (Fields field(window, window.whole()); field.next();) {
    switch (field.number()) {
      case ir_version_field: model.ir_version = field.integer(); break;
      case 2: add_text("producer", field); break;
      case 3: add_text("producer version", field); break;
      case 4: add_text("domain", field); break;
      case model_version_field:
        if (field.integer() != 0) model.metadata.push_back({"model version", Literal::of_integer(field.integer())});
        break;
      case 6: add_description(model.metadata, field.text()); break;
      case graph_field: model.graph = field.extent(); break;
      case 8: read_operator_set(window, field.extent(), model.sets); break;
      case 14: add_entry(model.metadata, window, field.extent()); break;
      case 20: model.has_training = true; break;
      case 25: model.functions.push_back(field.extent()); break;
      default: break;
    }
  }
  if (model.ir_version < first_ir_with_imports) model.sets.emplace("", 1);
  return model;
}

void report_remarks(const ModelMessage& message, Document& document) {
  Model& model = document.model;
  if (message.sets.empty())
    model.report(Severity::error, {}, "the model imports no operator set; the file may be cut off");
  if (message.has_training) model.report(Severity::note, {}, "the model's training graphs are not shown");
  const auto& known = document.catalog.family().versions;
  const auto standard = message.sets.find("");
  if (standard != message.sets.end() && standard->second > std::ssize(known)) {
    model.report(Severity::note, {},
                 concat("opset", standard->second, " is newer than the catalog, and is read as ", known.back()));
  }
}

}  // namespace

bool starts_like_model(const ByteSource& file) {
  FileWindow window(file);
  Fields field(window, window.whole());
  bool has_version = false;
  bool has_graph = false;
  try {
    for (int count = 0; count < most_sniffed_fields && !(has_version && has_graph) && field.next(); ++count) {
      const bool is_number = field.number() == ir_version_field || field.number() == model_version_field;
      if (field.has_length() ? !std::ranges::contains(fields_with_length, field.number()) : !is_number) return false;
      has_version |= field.number() == ir_version_field && field.integer() > 0 && field.integer() < 128;
      has_graph |= field.number() == graph_field;
    }
  } catch (const Error&) {
    has_graph = field.number() == graph_field && field.has_length();
  }
  return has_version && has_graph;
}

void decode(const Source& file, const FindFile& find_file, Document& document) {
  Model& model = document.model;
  document.add_source(file->name(), file);
  document.catalog = load_catalog("onnx");
  FileWindow window(*file);
  ModelMessage message = parse_model(window);

  ExternalFiles files;
  GraphReader reader(document, window, files, message.sets);
  const GraphId entry = reader.declare_graph();
  std::vector<GraphId> bodies;
  bodies.reserve(message.functions.size());
  for (const Extent function : message.functions) bodies.push_back(reader.declare_function(function));
  reader.read_graph(entry, message.graph);
  for (std::size_t i = 0; i < bodies.size(); ++i) reader.read_function(bodies[i], message.functions[i]);
  files.add_to(document, find_file);

  Literal imports = Literal::of_list({});
  for (const auto& [domain, version] : message.sets) {
    imports.items.push_back(Literal::of_string(concat(domain.empty() ? "ai.onnx" : domain, ' ', version)));
  }
  message.metadata.insert(message.metadata.begin(), {"imports", std::move(imports)});
  model.header = {.title = model.add_text("ONNX"),
                  .version = model.add_text(concat(message.ir_version)),
                  .name = model[entry].name,
                  .metadata = model.add_attributes(message.metadata)};
  report_remarks(message, document);
  mark_quantization(document);
  mark_layouts(document);
}

}  // namespace tl::onnx
