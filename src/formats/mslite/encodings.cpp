#include "formats/mslite/encodings.h"

#include <array>
#include <bit>
#include <utility>

#include "formats/byte_reader.h"
#include "formats/string_block.h"

namespace tl::mslite {
namespace {

using ByteSpan = std::span<const std::byte>;

// Values are stored without a sign, counted from the lowest.
std::int64_t take_biased(BitReader& reader, unsigned bits) {
  return std::int64_t{reader.take(bits)} - (std::int64_t{1} << (bits - 1));
}

void decode_bit_packed(ByteSpan bytes, unsigned bits, Tensor& result) {
  BitReader reader(bytes, BitOrder::low_first);
  for (std::size_t i = 0; i < result.size(); ++i) result.set_integer(i, take_biased(reader, bits));
}

// The distinct values of a tensor, which its elements name by position.
class Palette {
 public:
  Palette(BitReader& reader, unsigned bits) {
    const std::uint32_t count = reader.take(bits);
    values_.resize(count == 0 ? std::size_t{1} << bits : count);
    for (std::int64_t& value : values_) value = take_biased(reader, bits);
  }

  unsigned index_bits() const { return static_cast<unsigned>(std::bit_width(values_.size() - 1)); }

  std::int64_t take(BitReader& reader) const {
    const std::uint32_t index = reader.take(index_bits());
    if (index >= values_.size()) fail_invalid("its data names value ", index, " of ", values_.size());
    return values_[index];
  }

 private:
  std::vector<std::int64_t> values_;
};

void decode_indexed(ByteSpan bytes, unsigned bits, Tensor& result) {
  BitReader reader(bytes, BitOrder::high_first);
  const Palette palette(reader, bits);
  for (std::size_t i = 0; i < result.size(); ++i) result.set_integer(i, palette.take(reader));
}

// The gaps between the listed values hold the zero point of their channel.
void decode_sparse(ByteSpan bytes, unsigned bits, std::span<const std::int64_t> zero_points, Tensor& result) {
  if (zero_points.empty() || result.size() % zero_points.size() != 0) {
    fail_invalid(counted(zero_points.size(), "zero point"), " cannot fill ", counted(result.size(), "element"));
  }
  const std::size_t channel_size = result.size() / zero_points.size();
  for (std::size_t i = 0; i < result.size(); ++i) result.set_integer(i, zero_points[i / channel_size]);

  BitReader values(bytes, BitOrder::high_first);
  const std::uint32_t gap_bits = values.take(8);
  const std::uint32_t count = values.take(32);
  if (gap_bits > 32) fail_invalid("its gaps have ", gap_bits, " bits");
  const Palette palette(values, bits);
  BitReader gaps = values;
  gaps.skip(std::uint64_t{count} * palette.index_bits());
  std::uint64_t position = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    position += gaps.take(gap_bits);
    if (position >= result.size()) fail_invalid("its data holds more than ", counted(result.size(), "element"));
    result.set_integer(static_cast<std::size_t>(position++), palette.take(values));
  }
}

struct HuffmanNode {
  std::array<std::size_t, 2> children{};  // 0, the root, for none.
  std::optional<std::int64_t> key;
};

std::vector<HuffmanNode> huffman_tree(std::string_view key_text, std::string_view code_text) {
  const auto keys = split(trim(key_text), ' ');
  const auto codes = split(trim(code_text), ' ');
  if (keys.size() != codes.size()) fail_invalid("its table has ", keys.size(), " keys and ", codes.size(), " codes");
  std::vector<HuffmanNode> tree(1);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    std::size_t node = 0;
    for (const char digit : codes[i]) {
      const std::size_t side = digit == '0' ? 0 : 1;
      if (tree[node].children[side] == 0) {
        tree[node].children[side] = tree.size();
        tree.emplace_back();
      }
      node = tree[node].children[side];
    }
    tree[node].key = parse_integer(keys[i]);
  }
  return tree;
}

// "keys#codes#bits"
void decode_huffman(ByteSpan bytes, Tensor& result) {
  constexpr std::int64_t end_key = 128;
  const std::string_view text = as_text(bytes);
  const std::size_t keys_end = text.find('#');
  const std::size_t codes_end = text.find('#', keys_end + 1);
  if (codes_end == std::string_view::npos) fail_invalid("its data has no table of codes");
  const auto tree = huffman_tree(text.substr(0, keys_end), text.substr(keys_end + 1, codes_end - keys_end - 1));

  BitReader reader(bytes.subspan(codes_end + 1), BitOrder::high_first);
  for (std::size_t i = 0; i < result.size(); ++i) {
    std::size_t node = 0;
    while (node == 0 || !tree[node].key) {
      node = tree[node].children[reader.take(1)];
      if (node == 0) fail_invalid("its data holds a code that its table lacks");
    }
    const std::int64_t key = tree[node].key.value_or(end_key);
    if (key == end_key) fail_invalid("its data ends after ", counted(i, "element"));
    result.set_integer(i, key);
  }
}

void decode_clustered(ByteSpan bytes, const Literal& clusters, Tensor& result) {
  ByteReader reader(bytes);
  for (std::size_t i = 0; i < result.size(); ++i) {
    const auto index = static_cast<std::size_t>(reader.take<std::int8_t>() + 128);
    if (index >= clusters.items.size()) fail_invalid("its data names cluster ", index, " of ", clusters.items.size());
    result.set_real(i, clusters.items[index].real);
  }
}

}  // namespace

std::string_view name_of(Scheme scheme) {
  constexpr auto names = std::to_array<std::string_view>(
      {"none", "none", "bit packing", "indexing", "sparse", "Huffman", "FSE", "k-means", "unknown"});
  return names[std::to_underlying(scheme)];
}

Tensor read_encoded(const Document& document, ValueId value) {
  const Model& model = document.model;
  const Value& record = model[value];
  const auto [scheme, bits] = Encoding::of(record.constant);
  if (scheme == Scheme::unknown || record.dtype == DType::unknown) {
    fail_unsupported("the constant ", model[record.id], " is compressed in a way that we do not know");
  }
  const Shape shape = model.type_of(value).shape.value_or(Shape{});
  const Bytes bytes = document.read(record.constant);
  try {
    if (scheme == Scheme::strings) return read_string_block(bytes, shape);
    const bool takes_a_bit_each =
        scheme == Scheme::bit_packed || scheme == Scheme::huffman || scheme == Scheme::clustered;
    if (takes_a_bit_each && std::cmp_greater(element_count(shape) / 8, bytes.size()))
      fail_invalid("its data is cut off");
    Tensor result(record.dtype, shape);
    if (scheme == Scheme::bit_packed) decode_bit_packed(bytes, bits, result);
    if (scheme == Scheme::indexed) decode_indexed(bytes, bits, result);
    if (scheme == Scheme::sparse) decode_sparse(bytes, bits, model[record.quantization.zero_points], result);
    if (scheme == Scheme::huffman) decode_huffman(bytes, result);
    if (scheme == Scheme::fse) decode_fse(bytes, result);
    if (scheme == Scheme::clustered) {
      decode_clustered(bytes, *find_attribute(model[record.annotations], clusters_annotation), result);
    }
    return result;
  } catch (const Error& error) {
    fail(error.kind(), concat("the constant ", model[record.id], " cannot be decoded: ", error.cause()));
  }
}

}  // namespace tl::mslite
