#include "formats/mslite/decode_tensors.h"

#include <algorithm>
#include <map>

#include "core/error.h"
#include "core/limits.h"
#include "formats/byte_reader.h"
#include "formats/mslite/encodings.h"

namespace tl::mslite {
namespace {

using flatbuffer::Table;

constexpr double largest_variance_correction = 10;

// The runtime tries these in this order, and unpacks by the number of bits whatever the compression field says.
Encoding encoding_of(const Table& tensor, DType dtype, const std::vector<Table>& parameters) {
  if (dtype == DType::string) return {Scheme::strings};
  const std::string_view compression = tensor.symbol("weightQuantCompressType");
  if (compression.starts_with("FSE")) return {Scheme::fse};
  const std::int64_t bits = parameters.empty() ? 0 : parameters[0].integer("numBits");
  const bool has_width = (dtype == DType::int8 || dtype == DType::int16) && bits >= 1 && bits <= 16;
  const auto packed = [&](Scheme scheme) {
    return has_width ? Encoding{scheme, static_cast<std::uint8_t>(bits)} : Encoding{Scheme::unknown};
  };
  if (compression == "INDEXING") return packed(Scheme::indexed);
  if (compression == "SPARSE") return packed(Scheme::sparse);
  if (compression.empty() && tensor.has("weightQuantCompressType")) return {Scheme::unknown};
  if (tensor.boolean("enableHuffmanCode")) return {Scheme::huffman};
  if (dtype == DType::int8 && tensor.count("quantClusters") > 0) return {Scheme::clustered};
  if (has_width && bits != 8 && bits != 16) return packed(Scheme::bit_packed);
  return {};
}

// Clusters and all centroids but FSE_INT's are the final numbers.
bool decodes_to_reals(const Table& tensor, Scheme scheme) {
  return scheme == Scheme::clustered ||
         (scheme == Scheme::fse && tensor.symbol("weightQuantCompressType") != "FSE_INT");
}

// Converters leave parameters on every kind of tensor, and their `inited` flag cannot be trusted. So the type decides,
// except for int32, which is mostly sizes and indices.
bool is_quantized(DType dtype, const TensorUse& use, const std::vector<Table>& parameters) {
  if (parameters.empty()) return false;
  if (dtype == DType::int32) return use.is_bias;
  if (dtype != DType::int8 && dtype != DType::uint8 && dtype != DType::int16 && dtype != DType::int4) return false;
  const Table& first = parameters[0];
  const bool is_blank = parameters.size() == 1 && !first.has("scale") && !first.has("zeroPoint") &&
                        !first.has("numBits") && !first.boolean("inited");
  return !is_blank;
}

class TensorDecoder {
 public:
  TensorDecoder(const TensorOrigin& origin, const FindFile& find_file, Document& document)
      : origin_(origin), find_file_(find_file), document_(document), model_(document.model) {}

  void add(const Table& tensor, const TensorUse& use) {
    Value value{.name = model_.add_text(tensor.text("name"))};
    Attributes annotations;
    const std::int64_t type_id = tensor.integer("dataType");
    const std::vector<Table> parameters = tensor.tables("quantParams");
    Shape dims = tensor.integers("dims");
    value.dtype = dtype_of(type_id, origin_.release);
    if (type_id == tensor_list_type_id) {
      value.type_name = model_.add_text(tensor_list_type_name);
    } else if (value.dtype == DType::unknown && type_id != 0) {
      value.type_name = model_.add_text(concat("type ", type_id));
    }

    // Every tensor list has bytes, which describe it.
    const bool is_given =
        use.is_produced || use.is_model_input || (use.is_subgraph_input && type_id == tensor_list_type_id);
    const bool has_bytes = tensor.count("data") > 0 || tensor.count("externalData") > 0;
    value.is_constant = !is_given && (has_bytes || (!use.is_subgraph_input && std::ranges::contains(dims, 0)));
    if (value.is_constant) {
      value.constant = place_of(tensor);
      if (has_bytes) read_encoding(tensor, parameters, value, annotations);
      if (value.dtype == DType::string) dims = shape_of_strings(tensor, std::move(dims));
    }
    if (type_id != tensor_list_type_id) read_shape(dims, value.is_constant || use.is_model_input, value);
    if (use.states_layout && dims.size() != 3) value.layout = model_.add_text(tensor.symbol("format"));
    if (is_quantized(value.dtype, use, parameters)) {
      value.quantization = quantization_of(parameters);
      const std::int64_t axis = use.channel_axis + (use.channel_axis < 0 ? std::ssize(dims) : 0);
      if (parameters.size() > 1) value.quantization.axis = static_cast<std::int32_t>(std::max<std::int64_t>(axis, 0));
    }
    value.annotations = model_.add_attributes(annotations);
    model_.add(value);
  }

 private:
  // No dimensions stand for a scalar as well as for a rank that the converter did not know, as do [-1] and [-2].
  void read_shape(const Shape& dims, bool is_stated_exactly, Value& value) {
    if (dims.size() > limits::rank) {
      model_.report(
          Severity::error, {},
          concat("tensor ", model_.values().size(), " has rank ", dims.size(), "; the limit is ", limits::rank));
    } else if (dims != Shape{-2} && (is_stated_exactly || !(dims.empty() || dims == Shape{-1}))) {
      model_.set_shape(value, dims);
    }
  }

  Constant place_of(const Table& tensor) {
    const std::vector<Table> external = tensor.tables("externalData");
    if (tensor.count("data") > 0 || external.empty()) {
      const flatbuffer::ByteVector data = tensor.bytes("data");
      return {.offset = data.offset, .length = data.bytes.size(), .source = origin_.inline_source};
    }
    if (external.size() > 1) {
      model_.report(Severity::error, {},
                    concat("tensor ", model_.values().size(), " has ", external.size(), " external places, not one"));
      return {};
    }
    const std::uint32_t source = source_named(external[0].text("location"));
    const auto offset = static_cast<std::uint64_t>(external[0].integer("offset"));
    const std::uint64_t file_size = model_.files()[source].size;
    const std::int64_t length = external[0].integer("length");
    return {.offset = offset,
            .length = length < 0 ? file_size - std::min(offset, file_size) : static_cast<std::uint64_t>(length),
            .source = source};
  }

  // A model may name a file beside itself, and no other.
  std::uint32_t source_named(std::string_view location) {
    const std::string_view name = file_name_of(location);
    const auto [entry, is_new] = external_sources_.try_emplace(std::string(name));
    if (is_new) entry->second = document_.add_source(name, name.empty() ? Source() : find_file_(concat("./", name)));
    return entry->second;
  }

  void read_encoding(const Table& tensor, const std::vector<Table>& parameters, Value& value,
                     Attributes& annotations) const {
    const Encoding encoding = encoding_of(tensor, value.dtype, parameters);
    value.constant.encoding = encoding.code();
    if (encoding.scheme == Scheme::dense || encoding.scheme == Scheme::strings) return;
    annotations.push_back({"compression", Literal::of_string(name_of(encoding.scheme))});
    if (encoding.bits != 0) annotations.push_back({"bits", Literal::of_integer(encoding.bits)});
    if (encoding.scheme == Scheme::clustered) {
      annotations.push_back({std::string(clusters_annotation), tensor.literal("quantClusters")});
    }
    if (decodes_to_reals(tensor, encoding.scheme)) value.dtype = DType::float32;
  }

  // The dimensions of a string tensor often count its bytes.
  static Shape shape_of_strings(const Table& tensor, Shape stated) {
    const auto bytes = tensor.bytes("data").bytes;
    if (bytes.size() < sizeof(std::uint32_t)) return stated;
    const std::int64_t count = ByteReader(bytes).take<std::uint32_t>();
    return known_element_count(stated) == count ? std::move(stated) : Shape{count};
  }

  Quantization quantization_of(const std::vector<Table>& parameters) {
    std::vector<double> scales;
    std::vector<std::int64_t> zero_points;
    std::vector<double> offsets;
    // The runtime corrects only tensors with several scales.
    const bool is_corrected = parameters.size() > 1;
    for (const Table& parameter : parameters) {
      const double correction = parameter.real("varCorr");
      const bool applies = is_corrected && correction >= 0 && correction <= largest_variance_correction;
      scales.push_back(parameter.real("scale") * (applies ? correction : 1));
      zero_points.push_back(parameter.integer("zeroPoint"));
      offsets.push_back(is_corrected ? parameter.real("meanCorr") : 0);
    }
    if (std::ranges::count(offsets, 0.0) == std::ssize(offsets)) offsets.clear();
    return {model_.add_range(scales), model_.add_range(zero_points), model_.add_range(offsets)};
  }

  const TensorOrigin& origin_;
  const FindFile& find_file_;
  Document& document_;
  Model& model_;
  std::map<std::string, std::uint32_t> external_sources_;
};

}  // namespace

void decode_tensors(const std::vector<Table>& tensors, const std::vector<TensorUse>& uses, const TensorOrigin& origin,
                    const FindFile& find_file, Document& document) {
  TensorDecoder decoder(origin, find_file, document);
  for (std::size_t index = 0; index < tensors.size(); ++index) decoder.add(tensors[index], uses[index]);
}

}  // namespace tl::mslite
