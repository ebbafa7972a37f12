#include "formats/tosa/tosa_format.h"

#include <utility>

#include "core/error.h"
#include "core/packing.h"
#include "formats/byte_reader.h"
#include "formats/json_probe.h"
#include "formats/tosa/decode.h"
#include "formats/tosa/elements.h"
#include "formats/tosa/lower/lower.h"
#include "formats/tosa/needs.h"

namespace tl {
namespace {

bool has_identifier(std::string_view head) { return flatbuffer::identifier_of(head) == "TOSA"; }

// Keys may be in any order, and weights may fill the rest of the head.
bool is_json_graph(std::string_view head) {
  return has_json_key(head, "blocks") && (has_json_key(head, "regions") || has_json_key(head, "version")) &&
         (has_json_key(head, "operators") || has_json_key(head, "tensors"));
}

DType stored_dtype_of(const Value& value) {
  return tosa::stored_dtype(static_cast<tosa::Encoding>(value.constant.encoding), value.dtype);
}

// The general check of lengths knows neither our encodings nor the first values of variables.
void check_stored_length(Model& model, ValueId id, NodeId node) {
  const Value& value = model[id];
  const bool is_ours = value.is_constant ? value.constant.encoding != 0 : value.is_state && value.constant.length > 0;
  const auto count = static_cast<std::uint64_t>(known_element_count(model[value.shape]).value_or(0));
  const int bits = bits_of(stored_dtype_of(value));
  if (!is_ours || bits == 0 || value.constant.length * 8 / bits >= count) return;
  model.report(Severity::error, node,
               concat(model[value.id], " (", type_text(model.type_of(id)), ") has only ",
                      counted(value.constant.length, "byte")));
}

// With the offset of a root, and no format's identifier. Every file is asked, and this spares most of them our schema.
bool starts_unmarked(const Probe& probe) {
  if (probe.file.size() < 8) return false;
  const Bytes start = probe.file.read(0, 8);
  const auto is_printable = [](char letter) { return letter > ' ' && letter <= '~'; };
  return ByteReader(start).take<std::uint32_t>() < probe.file.size() &&
         !std::ranges::all_of(as_text(start).substr(4), is_printable);
}

class TosaFormat final : public Format {
 public:
  std::string_view name() const override { return "tosa"; }

  Match sniff(const Probe& probe) const override {
    if (has_identifier(probe.head) || is_json_graph(probe.head)) return Match::certain;
    const bool is_worth_reading = probe.file.size() <= Probe::head_bytes || extension_of(probe.file.name()) == ".tosa";
    return is_worth_reading && starts_unmarked(probe) && tosa::is_unmarked_graph(probe.file) ? Match::plausible
                                                                                             : Match::none;
  }

  void decode(const Source& file, const FindFile& /*find_file*/, Document& document) const override {
    const Bytes head = file->read(0, std::min(file->size(), Probe::head_bytes));
    const bool is_json = !has_identifier(as_text(head)) && is_json_graph(as_text(head));
    auto [edition, buffer] = is_json ? tosa::open_json(as_text(file->read_all())) : tosa::open_binary(*file);
    document.catalog = load_catalog("tosa");
    tosa::decode_graphs(buffer.root(), edition, document);
    document.add_source(file->name(), is_json ? memory_source(file->name(), std::move(buffer).release()) : file);

    Model& model = document.model;
    Attributes metadata = model[model.header.metadata];
    metadata.append_range(tosa::summary_of(tosa::needs_of(document)));
    model.header.metadata = model.add_attributes(metadata);
  }

  Tensor read_constant(const Document& document, ValueId id) const override {
    const Value& value = document.model[id];
    if (value.constant.encoding == 0) return Format::read_constant(document, id);
    const Shape shape(std::from_range, document.model[value.shape]);
    return unpack(stored_dtype_of(value), shape, document.read(value.constant)).converted(value.dtype);
  }

  // What makes one operator invalid is found when it is lowered, for its shapes as for a run.
  void check(Document& document) const override {
    Model& model = document.model;
    for (std::uint32_t index = 0; index < model.nodes().size(); ++index) {
      const Node& node = model.nodes()[index];
      for (const Port& port : model[node.outputs]) check_stored_length(model, port.value, {index});
    }
    tosa::report_needs(tosa::needs_of(document), model);
  }

  void lower(const Document& /*document*/, Lowering& lowering) const override { tosa::lower_model(lowering); }
  std::vector<std::string> runnable_operators() const override { return tosa::runnable_operators(); }
};

}  // namespace

const Format& tosa_format() {
  static constexpr TosaFormat format;
  return format;
}

}  // namespace tl
