#include "formats/tflite/metadata.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/error.h"
#include "formats/flatbuffer/buffer.h"
#include "io/zip_archive.h"

namespace tl::tflite {
namespace {

using flatbuffer::Table;

constexpr std::string_view description_entry = "TFLITE_METADATA";
constexpr std::uint64_t most_label_bytes = std::uint64_t{4} << 20U;
constexpr std::size_t most_labels = 200'000;

// Short entries are mostly text, filled up with zeros.
Literal entry_of(Constant place, const Storage& storage) {
  const std::uint64_t length = std::exchange(place.length, std::min<std::uint64_t>(place.length, Literal::kept_bytes));
  const Bytes bytes = storage.read(place);
  const std::string_view text = as_text(bytes).substr(0, as_text(bytes).find_last_not_of('\0') + 1);
  if (length == place.length && printable(text) == text) return Literal::of_string(text);
  Literal literal = Literal::of_bytes(bytes);
  literal.integer = static_cast<std::int64_t>(length);
  return literal;
}

Literal lines_of(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::vector<Literal> lines;
  // An empty line at the start is a class too, so the text is not trimmed first.
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    if (lines.size() == most_labels) fail_over_limit("there are more than ", grouped_text(most_labels));
    lines.push_back(Literal::of_string(trim(text.substr(0, end))));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return Literal::of_list(std::move(lines));
}

Attributes annotations_of(const Table& tensor) {
  Attributes annotations;
  for (const Table& unit : tensor.tables("process_units")) {
    const bool normalizes = unit.symbol("options_type") == "NormalizationOptions";
    if (!unit.table("options")) continue;
    annotations.push_back(
        {std::string(normalizes ? "normalization" : unit.symbol("options_type")), unit.literal("options")});
  }
  annotations.push_back({"metadata", Literal::of_map(tensor.attributes({"process_units"}))});
  return annotations;
}

void annotate(Model& model, ValueId value, Attributes more) {
  Attributes annotations = model[model[value].annotations];
  annotations.append_range(std::move(more));
  model[value].annotations = model.add_attributes(annotations);
}

// For each file, the values that it has the labels of, and the name of their annotation.
using LabelFiles = std::map<std::string, std::vector<std::pair<ValueId, std::string>>, std::less<>>;

void annotate_ends(Model& model, Range<ValueId> ends, const std::vector<Table>& tensors, LabelFiles& label_files) {
  std::set<ValueId> annotated;
  for (std::size_t i = 0; i < std::min<std::size_t>(ends.count, tensors.size()); ++i) {
    const ValueId value = model[ends][i];
    if (!annotated.insert(value).second) continue;
    annotate(model, value, annotations_of(tensors[i]));
    // Of several languages, the first is the default.
    for (const Table& file : tensors[i].tables("associated_files")) {
      const bool names_positions = file.symbol("type") == "TENSOR_AXIS_LABELS";
      if (!names_positions && file.symbol("type") != "TENSOR_VALUE_LABELS") continue;
      label_files[std::string(file.text("name"))].emplace_back(value, names_positions ? "labels" : "value labels");
      break;
    }
  }
}

void add_labels(Model& model, const ByteSource& archive, LabelFiles files) {
  if (files.empty()) return;
  std::uint64_t total = 0;
  const auto add = [&](const ZipEntry& entry) {
    const Literal labels = lines_of(as_text(entry.bytes));
    const auto users = files.extract(entry.name);
    for (const auto& [value, annotation] : users.mapped()) {
      total += entry.bytes.size();
      if (total > most_label_bytes) fail_over_limit("they take more than ", byte_size_text(most_label_bytes));
      annotate(model, value, {{annotation, labels}});
    }
  };
  read_zip(archive, most_label_bytes, [&](std::string_view name) { return files.contains(name); }, add);
  if (!files.empty()) fail_invalid("the model does not hold ", files.begin()->first);
}

void read_description(Bytes bytes, Document& document, Attributes& entries) {
  Model& model = document.model;
  const auto buffer = flatbuffer::Buffer::read("tflite_metadata", *memory_source("", std::move(bytes)));
  const Table root = buffer.root();
  model.header.name = model.add_text(root.text("name"));
  Attributes fields = root.attributes({"subgraph_metadata"});
  const std::vector<Table> subgraphs = root.tables("subgraph_metadata");
  const Table entry = subgraphs.empty() ? Table() : subgraphs.front();
  const Attributes of_entry = entry.attributes({"input_tensor_metadata", "output_tensor_metadata"});
  if (!of_entry.empty()) fields.push_back({"subgraph", Literal::of_map(of_entry)});
  entries.push_back({std::string(description_entry), Literal::of_map(std::move(fields))});

  LabelFiles label_files;
  annotate_ends(model, model.graphs().front().inputs, entry.tables("input_tensor_metadata"), label_files);
  annotate_ends(model, model.graphs().front().outputs, entry.tables("output_tensor_metadata"), label_files);
  try {
    add_labels(model, *document.sources.front(), std::move(label_files));
  } catch (const Error& error) {
    model.report(Severity::warning, {}, concat("the labels that the metadata names cannot be read: ", error.cause()));
  }
}

}  // namespace

Attributes read_metadata(const Table& root, const Storage& storage, Document& document) {
  Attributes entries;
  if (!root.text("description").empty()) entries.push_back({"description", root.literal("description")});
  bool is_described = false;
  for (const Table& entry : root.tables("metadata")) {
    const std::string_view name = entry.text("name");
    try {
      const std::optional<Constant> place = storage.buffer(entry.integer("buffer"));
      if (!place) fail_invalid("the file has no buffer ", entry.integer("buffer"));
      if (name == description_entry && !std::exchange(is_described, true)) {
        read_description(storage.read(*place), document, entries);
      } else {
        entries.push_back({std::string(name), entry_of(*place, storage)});
      }
    } catch (const Error& error) {
      document.model.report(Severity::warning, {},
                            concat("the metadata entry ", name, " cannot be read: ", error.cause()));
    }
  }
  return entries;
}

}  // namespace tl::tflite
