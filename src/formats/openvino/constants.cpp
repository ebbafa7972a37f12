#include "formats/openvino/constants.h"

#include <cstring>
#include <utility>

#include "core/error.h"
#include "core/packing.h"

namespace tl::openvino {
namespace {

// The first releases that put the first element in the low bits.
constexpr Release low_first_nibbles{2023, 2};
constexpr Release low_first_pairs{2025, 3};
constexpr Release unsplit_bits{2026, 5};

// "2023.1.0-12185-9e6b00e51cd"
std::optional<Release> parse_release(std::string_view text) {
  const std::vector<std::string_view> parts = split(text.substr(0, text.find('-')), '.');
  if (parts.size() < 2) return std::nullopt;
  const auto year = parse_integer(parts[0]);
  const auto number = parse_integer(parts[1]);
  return year && number && *year > 2000 ? std::optional(Release{*year, *number}) : std::nullopt;
}

Tensor read_strings(Shape shape, const Bytes& bytes) {
  const auto word = [&](std::uint64_t index) {
    std::uint32_t value = 0;
    if ((index + 1) * sizeof value > bytes.size()) fail_invalid("the table of strings is cut off");
    std::memcpy(&value, bytes.data() + index * sizeof value, sizeof value);
    return static_cast<std::uint64_t>(value);
  };
  const std::uint64_t count = word(0);
  if (std::cmp_not_equal(count, element_count(shape))) {
    fail_invalid("it holds ", counted(count, "string"), ", but its shape is ", shape_text(shape));
  }
  const std::uint64_t header = (count + 2) * sizeof(std::uint32_t);
  std::vector<std::string> strings;
  for (std::uint64_t index = 0; index < count; ++index) {
    const std::uint64_t begin = header + word(index + 1);
    const std::uint64_t end = header + word(index + 2);
    if (begin > end || end > bytes.size()) fail_invalid("string ", index, " lies outside the constant");
    strings.emplace_back(as_text(bytes).substr(static_cast<std::size_t>(begin), static_cast<std::size_t>(end - begin)));
  }
  return Tensor::of_strings(std::move(shape), std::move(strings));
}

// Three bytes hold eight u3 or four u6: the low two thirds of each in the first two, and the rest in the third.
Tensor read_split(DType dtype, Shape shape, const Bytes& bytes) {
  const auto high_bits = static_cast<std::size_t>(bits_of(dtype) / 3);
  const std::size_t low_bits = 2 * high_bits;
  const std::size_t per_group = 8 / high_bits;
  const std::uint64_t needed = (static_cast<std::uint64_t>(element_count(shape)) + per_group - 1) / per_group * 3;
  if (bytes.size() < needed)
    fail_invalid(type_text({dtype, shape}), " needs ", needed, " bytes, but has ", bytes.size());
  Tensor tensor(dtype, std::move(shape));
  for (std::size_t i = 0; i < tensor.size(); ++i) {
    const auto byte = [&](std::size_t at) { return std::to_integer<unsigned>(bytes[i / per_group * 3 + at]); };
    const std::size_t from_end = per_group - 1 - i % per_group;
    const unsigned low = ((byte(0) << 8U | byte(1)) >> (from_end * low_bits)) % (1U << low_bits);
    const unsigned high = (byte(2) >> (from_end * high_bits)) % (1U << high_bits);
    tensor.set_integer(i, high << low_bits | low);
  }
  return tensor;
}

}  // namespace

std::optional<Release> release_in(const Attributes& metadata) {
  for (const std::string_view key : {"Runtime_version", "OpenVINO Runtime", "MO_version"}) {
    const Literal* version = find_attribute(metadata, key);
    if (const auto release = version != nullptr ? parse_release(version->text) : std::nullopt) return release;
  }
  return std::nullopt;
}

bool depends_on_release(DType dtype) { return encoding_of(dtype, Release{}) != encoding_of(dtype, unsplit_bits); }

Encoding encoding_of(DType dtype, std::optional<Release> writer) {
  const auto until = [&](Release change, Encoding old) { return writer && *writer < change ? old : Encoding::dense; };
  switch (dtype) {
    case DType::string: return Encoding::strings;
    case DType::uint1: return Encoding::high_bits_first;
    case DType::uint2: return until(low_first_pairs, Encoding::high_bits_first);
    case DType::int4:
    case DType::uint4: return until(low_first_nibbles, Encoding::high_bits_first);
    case DType::uint3:
    case DType::uint6: return writer ? until(unsplit_bits, Encoding::split_bits) : Encoding::split_bits;
    default: return Encoding::dense;
  }
}

Tensor read_encoded(const Document& document, ValueId value) {
  const Value& record = document.model[value];
  Shape shape = document.model.type_of(value).shape.value_or(Shape{});
  switch (static_cast<Encoding>(record.constant.encoding)) {
    case Encoding::strings: return read_strings(std::move(shape), document.read(record.constant));
    case Encoding::high_bits_first:
      return unpack(record.dtype, std::move(shape), document.read(record.constant), BitOrder::high_first);
    default: return read_split(record.dtype, std::move(shape), document.read(record.constant));
  }
}

}  // namespace tl::openvino
