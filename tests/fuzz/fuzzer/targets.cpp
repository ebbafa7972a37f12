#include "fuzz/fuzzer/targets.h"

#include <algorithm>
#include <array>

#include "analysis/checks.h"
#include "analysis/cost.h"
#include "api/check.h"
#include "api/inputs.h"
#include "api/inspect.h"
#include "api/open.h"
#include "api/render.h"
#include "api/session.h"
#include "api/side_file.h"
#include "core/literal_json.h"
#include "formats/byte_reader.h"
#include "formats/mslite/encodings.h"
#include "formats/mslite/mslite_format.h"
#include "formats/onnx/onnx_format.h"
#include "formats/openvino/openvino_format.h"
#include "formats/opinfo/opinfo_format.h"
#include "formats/quant_info/quant_info_format.h"
#include "formats/tflite/tflite_format.h"
#include "formats/tosa/tosa_format.h"
#include "formats/xmodel/xmodel_format.h"
#include "io/npy.h"
#include "io/npz.h"

namespace tl::fuzz {
namespace {

// A small file may rightly describe a vast sparse constant, input or run. The fuzzer would take that for a fault.
constexpr std::int64_t most_elements = 1 << 16;
constexpr std::uint64_t run_memory_bytes = 1 << 20;
constexpr std::uint64_t loop_steps = 50;

struct Files {
  explicit Files(std::string_view input) {
    const std::size_t mark = input.find(weights_mark);
    model = memory_source("model", input.substr(0, mark));
    if (mark == std::string_view::npos) return;
    beside = [weights = input.substr(mark + weights_mark.size())](std::string_view name) {
      return memory_source(std::string(name), weights);
    };
  }

  Source model;
  FindFile beside;
};

bool is_small(const Model& model, const Value& value) {
  Shape shape(std::from_range, model[value.shape]);
  std::ranges::replace(shape, unknown_dim, 1);
  return known_element_count(shape).value_or(most_elements) < most_elements;
}

void read_constants(const Document& document) {
  const Model& model = document.model;
  for (ValueId id{0}; id.index < model.values().size(); ++id.index) {
    if (!model[id].is_constant || (model[id].constant.encoding != 0 && !is_small(model, model[id]))) continue;
    try {
      const Tensor tensor = document.format->read_constant(document, id);
      if (tensor.size() > 0) tensor.text_at(tensor.size() - 1);
    } catch (const Error&) {
      continue;  // One bad constant leaves the others readable.
    }
  }
}

template <const Format& (*FormatOf)()>
Document decoded(std::string_view input) {
  const Files files(input);
  const std::string_view head = input.substr(0, std::min(files.model->size(), Probe::head_bytes));
  if (FormatOf().sniff({*files.model, head}) == Match::none) fail_invalid("it is not ", FormatOf().name());
  return decode_document(FormatOf(), files.model, files.beside);
}

template <const Format& (*FormatOf)()>
void read_model(std::string_view input) {
  Document document = decoded<FormatOf>(input);
  check_operators(document.model, document.catalog);
  check_connections(document.model);
  check_constants(document.model);
  document.format->check(document);
  read_constants(document);
}

void read_tflite_weights(std::string_view input) { read_constants(decoded<tflite_format>(input)); }

// A byte each for the scheme, the bits and the zero points, two for the number of elements, and then the stream.
void read_mslite_weights(std::string_view input) {
  constexpr std::size_t header_bytes = 5;
  ByteReader header(std::as_bytes(std::span(input)));
  const auto scheme = static_cast<mslite::Scheme>((header.take<std::uint8_t>() % 7) + 1);
  const auto bits = static_cast<std::uint8_t>((header.take<std::uint8_t>() % 16) + 1);
  const std::vector<std::int64_t> zero_points(header.take<std::uint8_t>(), 1);
  const Shape shape{header.take<std::uint16_t>()};

  Document document;
  Model& model = document.model;
  Value value{.dtype = bits > 8 ? DType::int16 : DType::int8, .is_constant = true};
  model.set_shape(value, shape);
  value.quantization.zero_points = model.add_range(zero_points);
  value.constant = {.offset = header_bytes,
                    .length = input.size() - header_bytes,
                    .source = document.add_source("model", memory_source("model", input)),
                    .encoding = mslite::Encoding{scheme, bits}.code()};
  const Literal clusters = Literal::of_list(std::vector(bits, Literal::of_float32(1)));
  value.annotations = model.add_attributes({{std::string(mslite::clusters_annotation), clusters}});
  mslite::read_encoded(document, model.add(value));
}

void read_arrays(std::string_view input) {
  if (input.starts_with("PK")) {
    read_npz(*memory_source("arrays.npz", input));
    return;
  }
  const Tensor tensor = read_npy(std::as_bytes(std::span(input)));
  if (tensor.size() > 0) tensor.text_at(tensor.size() - 1);
}

void read_side(std::string_view input) {
  Model model;
  const NodeId node = model.add(Node{.name = model.add_text("conv")});
  model.add(Graph{.nodes = model.add_range(std::vector{node})});
  model.finish();
  read_side_file(model, "side", input);
}

void open_and_run(std::string_view input) {
  const Files files(input);
  Document document = open_files({files.model}, files.beside).document;
  const Model& model = document.model;
  const ModelCost cost = cost_of(model, check(document));
  // Each of these takes longer than a run, so inputs take turns.
  if (input.size() % 16 == 0) json_text(describe_model(model, cost));
  if (input.size() % 16 == 8) render_svg(model, {}, Palette::light(), small_constants_of(document));
  if (model.graphs().empty()) return;
  for (const ValueId value : model[model.graphs().front().inputs]) {
    if (value && !is_small(model, model[value])) return;
  }
  Session(document).run(prepare_inputs(document, {}).tensors,
                        {.memory_limit = run_memory_bytes, .loop_limit = loop_steps});
}

constexpr auto all_targets = std::to_array<Target>({
    {"tosa", read_model<tosa_format>},
    {"mslite", read_model<mslite_format>},
    {"mslite-weights", read_mslite_weights},
    {"openvino", read_model<openvino_format>},
    {"xmodel", read_model<xmodel_format>},
    {"tflite", read_model<tflite_format>},
    {"tflite-weights", read_tflite_weights},
    {"onnx", read_model<onnx_format>},
    {"quant-info", read_model<quant_info_format>},
    {"opinfo", read_model<opinfo_format>},
    {"arrays", read_arrays},
    {"side-file", read_side},
    {"run", open_and_run},
});

}  // namespace

std::span<const Target> targets() { return all_targets; }

}  // namespace tl::fuzz
