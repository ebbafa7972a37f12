#include "formats/openvino/decode.h"

#include <algorithm>
#include <pugixml.hpp>
#include <unordered_map>

#include "core/error.h"
#include "formats/openvino/graph_reader.h"
#include "formats/openvino/literals.h"

namespace tl::openvino {
namespace {

// Keeping a <dim>'s text in the element itself saves a third of the tree's memory.
constexpr unsigned parse_options = pugi::parse_default | pugi::parse_embed_pcdata;

constexpr std::int64_t oldest_version = 2;
constexpr std::int64_t last_legacy_version = 7;

// Until 2024, OpenVINO wrote each key of the model's rt_info as a tag, also one that starts with a digit, as no XML
// name may. Only the text after the edges is looked at.
void mark_numeric_keys(Bytes& file) {
  // The library's rfind for a string scans from the front.
  std::size_t start = as_text(file).rfind('<');
  while (start != std::string_view::npos && !as_text(file).substr(start).starts_with("</edges>")) {
    start = as_text(file).substr(0, start).rfind('<');
  }
  if (start == std::string_view::npos) return;
  std::string tail;
  for (const char character : as_text(file).substr(start)) {
    const bool is_digit = character >= '0' && character <= '9';
    if (is_digit && (tail.ends_with('<') || tail.ends_with("</"))) tail += numeric_key_mark;
    tail += character;
  }
  file.resize(start + tail.size());
  std::ranges::copy(std::as_bytes(std::span(tail)), std::span(file).subspan(start).begin());
}

void require_parsed(const pugi::xml_parse_result& result, std::size_t size) {
  if (result.status == pugi::status_ok) return;
  if (result.status == pugi::status_out_of_memory) fail_over_limit("there is not enough memory for the XML");
  const bool is_at_end = static_cast<std::size_t>(result.offset) + 1 >= size;
  fail_invalid("the XML is ", is_at_end ? "cut off" : "damaged or cut off", " at byte ", result.offset, ": ",
               lower_case(result.description()));
}

std::int64_t version_of(pugi::xml_node net) {
  if (!net.child("layers")) fail_invalid("the <net> has no <layers> (letter case counts), so this is no OpenVINO IR");
  const std::optional<std::int64_t> version = parse_whole(net.attribute("version").value());
  if (!version) fail_invalid("the <net> states no IR version");
  if ((*version < oldest_version || *version > last_legacy_version) && *version != 10 && *version != 11) {
    fail_unsupported("this is OpenVINO IR version ", *version, "; versions 2 to 7, 10 and 11 are read");
  }
  return *version;
}

Attributes metadata_of(pugi::xml_node net) {
  Attributes metadata = guessed_attributes(net);
  std::erase_if(metadata, [](const Attribute& entry) { return entry.name == "name" || entry.name == "version"; });
  for (const pugi::xml_node section : net.children()) {
    const std::string_view tag = section.name();
    if (tag.empty() || tag == "layers" || tag == "edges" || tag == "statistics") continue;
    Literal content = information_in(section);
    if (tag == "rt_info" || tag == "meta_data") {
      metadata.insert(metadata.end(), content.fields.begin(), content.fields.end());
    } else {
      metadata.push_back({std::string(tag), std::move(content)});
    }
  }
  return metadata;
}

// A calibrated IR 5 to 7 lists the range that was seen on each channel of each layer.
void annotate_statistics(Model& model, pugi::xml_node statistics) {
  std::unordered_map<std::string_view, pugi::xml_node> by_name;
  for (const pugi::xml_node layer : statistics.children("layer")) by_name[layer.child("name").text().get()] = layer;
  for (std::uint32_t index = 0; index < model.nodes().size() && !by_name.empty(); ++index) {
    Node& node = model[NodeId{index}];
    const auto found = by_name.find(model[node.name]);
    if (found == by_name.end()) continue;
    Attributes range;
    for (const char* bound : {"min", "max"})
      range.push_back({bound, guessed_literal(found->second.child(bound).text().get())});
    Attributes annotations = model[node.annotations];
    annotations.push_back({"statistics", Literal::of_map(std::move(range))});
    node.annotations = model.add_attributes(annotations);
  }
}

void note_assumed_bit_order(Model& model) {
  const auto is_in_doubt = [](const Value& value) { return value.is_constant && depends_on_release(value.dtype); };
  if (std::ranges::none_of(model.values(), is_in_doubt)) return;
  model.report(
      Severity::note, {},
      "the file does not say which OpenVINO wrote it, so elements narrower than a byte are read as 2026.4 packs them");
}

}  // namespace

bool starts_net(std::string_view head) {
  // Every file is asked, and the page fetches the parser only when it is called. These may come before the first tag.
  constexpr std::string_view marks_and_spaces("\0\t\n\r \xBB\xBF\xEF\xFE\xFF", 10);
  if (head.find_first_not_of(marks_and_spaces) != head.find('<')) return false;
  // The head ends anywhere; the tree keeps all that came before the error.
  pugi::xml_document xml;
  xml.load_buffer(head.data(), head.size(), pugi::parse_minimal);
  const pugi::xml_node root = xml.document_element();
  return equal_ignoring_case(root.name(), "net") && (!root.first_attribute().empty() || !root.child("layers").empty());
}

void decode_net(const Source& file, const FindFile& find_file, Document& document) {
  Bytes text = file->read_all();
  mark_numeric_keys(text);
  pugi::xml_document xml;
  require_parsed(xml.load_buffer_inplace(text.data(), text.size(), parse_options), text.size());
  const pugi::xml_node root = xml.document_element();
  const std::int64_t version = version_of(root);
  const std::string_view name = root.attribute("name").value();
  const Attributes metadata = metadata_of(root);

  Model& model = document.model;
  document.catalog = load_catalog("openvino");
  model.header = {.title = model.add_text("OpenVINO IR"),
                  .version = model.add_text(concat(version)),
                  .name = model.add_text(name),
                  .metadata = model.add_attributes(metadata)};

  const Net net{.is_legacy = version <= last_legacy_version,
                .precision = root.attribute("precision").value(),
                .writer = release_in(metadata),
                .weights_source = document.add_source(file->name(), file) + 1};
  LayerReader layers(document, net);
  GraphReader entry(model, layers, root, name);
  if (net.is_legacy) entry.make_unread_values_outputs();
  entry.finish();
  annotate_statistics(model, root.child("statistics"));
  if (!net.writer) note_assumed_bit_order(model);

  const std::string weights_name = concat(stem_of(file->name()), ".bin");
  const Source weights = find_file(weights_name);
  if (weights || std::ranges::any_of(model.values(), &Value::is_constant)) {
    document.add_source(weights ? weights->name() : weights_name, weights);
  }
}

}  // namespace tl::openvino
