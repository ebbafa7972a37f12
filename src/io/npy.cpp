#include "io/npy.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "core/error.h"
#include "core/limits.h"
#include "io/transpose.h"
#include "io/unicode.h"

namespace tl {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

struct TypeCode {
  std::string_view code;
  DType dtype;
};

constexpr auto type_codes = std::to_array<TypeCode>({
    {"b1", DType::boolean},
    {"i1", DType::int8},
    {"i2", DType::int16},
    {"i4", DType::int32},
    {"i8", DType::int64},
    {"u1", DType::uint8},
    {"u2", DType::uint16},
    {"u4", DType::uint32},
    {"u8", DType::uint64},
    {"f2", DType::float16},
    {"f4", DType::float32},
    {"f8", DType::float64},
    {"c8", DType::complex64},
    {"c16", DType::complex128},
    {"V2", DType::bfloat16},
    {"V1", DType::float8_e4m3fn},
    {"f1", DType::float8_e5m2},
});

// The header is a Python dictionary with three known keys. This is what follows a key's colon.
std::string_view after_key(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) fail_invalid("the .npy header has no ", key);
  return trim(header.substr(colon + 1));
}

// The text between the first character and the next `close`.
std::string_view enclosed(std::string_view text, std::string_view close) {
  const std::size_t end = text.find_first_of(close, 1);
  if (end == std::string_view::npos) fail_invalid("the .npy header is cut off");
  return text.substr(1, end - 1);
}

Shape parse_shape(std::string_view tuple) {
  Shape shape;
  for (std::string_view piece : split(tuple, ',')) {
    if (piece.empty()) continue;
    if (piece.ends_with('L')) piece.remove_suffix(1);  // Python 2
    const auto dim = parse_integer(piece);
    if (!dim || *dim < 0) fail_invalid("the .npy header has the shape (", shortened(tuple, 80), ")");
    shape.push_back(*dim);
  }
  if (shape.size() > limits::rank)
    fail_over_limit("the array has rank ", shape.size(), "; the limit is ", limits::rank);
  return shape;
}

void swap_byte_order(Tensor& tensor) {
  const std::size_t width = element_size(tensor.dtype()) / (class_of(tensor.dtype()) == DTypeClass::complex ? 2 : 1);
  const auto bytes = tensor.bytes();
  for (std::size_t at = 0; at < bytes.size(); at += width) std::ranges::reverse(bytes.subspan(at, width));
}

// Each row is one string's bytes or code points, padded with zeros.
Tensor strings_in(const Tensor& rows, Shape shape) {
  const auto width = static_cast<std::size_t>(rows.shape().back());
  std::vector<std::string> strings(static_cast<std::size_t>(element_count(shape)));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto unit = static_cast<std::uint32_t>(rows.integer_at(i));
    if (rows.dtype() == DType::uint8) {
      strings[i / width] += static_cast<char>(unit);
    } else {
      append_utf8(unit, strings[i / width]);
    }
  }
  for (std::string& text : strings) text.erase(text.find_last_not_of('\0') + 1);
  return Tensor::of_strings(std::move(shape), std::move(strings));
}

Tensor parse_elements(std::string_view description, Shape shape, std::span<const std::byte> data) {
  const std::string_view code = description.substr(std::min(description.find_first_not_of("<>|="), description.size()));
  if (const auto width = code.starts_with('S') || code.starts_with('U') ? parse_integer(code.substr(1)) : std::nullopt;
      width && *width > 0) {
    // A string takes more room in memory than a short one does in the file.
    tensor_byte_size(DType::string, shape);
    const Shape rows{element_count(shape), *width};
    return strings_in(parse_elements(concat(description[0], code[0] == 'S' ? "u1" : "u4"), rows, data),
                      std::move(shape));
  }
  const auto found = std::ranges::find(type_codes, code, &TypeCode::code);
  if (found == type_codes.end())
    fail_unsupported("the array's type '", shortened(description, 40), "' holds neither numbers nor text");
  const std::size_t size = tensor_byte_size(found->dtype, shape);
  if (data.size() < size) {
    fail_invalid("the .npy file is cut off: ", type_text({found->dtype, shape}), " needs ", size, " bytes, but has ",
                 data.size());
  }
  const auto elements = data.first(size);
  Tensor tensor(found->dtype, std::move(shape), Bytes(elements.begin(), elements.end()));
  if (description.starts_with('>')) swap_byte_order(tensor);
  return tensor;
}

Bytes with_header(std::string_view description, Dims shape, std::span<const std::byte> data) {
  std::string header = concat("{'descr': '", description, "', 'fortran_order': False, 'shape': (", join(shape, ", "),
                              shape.size() == 1 ? "," : "", "), }");
  const std::size_t fixed_size = magic.size() + 4;
  header.append(63 - (fixed_size + header.size()) % 64, ' ') += '\n';
  const std::string head = concat(magic, '\1', '\0', static_cast<char>(header.size() & 0xFFU),
                                  static_cast<char>(header.size() >> 8U), header);
  Bytes file(head.size() + data.size());
  std::ranges::copy(data, std::ranges::copy(std::as_bytes(std::span(head)), file.begin()).out);
  return file;
}

Bytes write_strings(const Tensor& tensor) {
  std::size_t width = 1;
  for (const std::string& text : tensor.strings()) width = std::max(width, text.size());
  Tensor padded(DType::uint8, {static_cast<std::int64_t>(tensor.size()), static_cast<std::int64_t>(width)});
  for (std::size_t i = 0; i < tensor.size(); ++i) {
    std::ranges::copy(std::as_bytes(std::span(tensor.strings()[i])), padded.bytes().subspan(i * width).begin());
  }
  return with_header(concat("|S", width), tensor.shape(), padded.bytes());
}

}  // namespace

bool is_npy(std::span<const std::byte> head) { return as_text(head).starts_with(magic); }

Tensor read_npy(std::span<const std::byte> file) {
  constexpr std::size_t length_at = magic.size() + 2;
  if (!is_npy(file)) fail_invalid("this is not a .npy file");
  if (file.size() < length_at + 4) fail_invalid("the .npy header is cut off");
  const auto version = std::to_integer<int>(file[magic.size()]);
  if (version < 1 || version > 3) fail_unsupported("this .npy file has version ", version, "; we read 1 to 3");
  const std::size_t length_size = version == 1 ? 2 : 4;
  std::uint32_t length = 0;
  std::ranges::copy(file.subspan(length_at, length_size), reinterpret_cast<std::byte*>(&length));
  const auto rest = file.subspan(length_at + length_size);
  if (rest.size() < length) fail_invalid("the .npy header is cut off");

  const std::string_view header = as_text(rest.first(length));
  if (after_key(header, "descr").starts_with('[')) fail_unsupported("the array holds records: save one field of it");
  const std::string_view description = enclosed(after_key(header, "descr"), "'\"");
  Shape shape = parse_shape(enclosed(after_key(header, "shape"), ")"));
  if (!after_key(header, "fortran_order").starts_with("True"))
    return parse_elements(description, std::move(shape), rest.subspan(length));

  std::vector<std::size_t> reversal(shape.size());
  std::iota(reversal.rbegin(), reversal.rend(), 0);
  std::ranges::reverse(shape);
  return transposed(parse_elements(description, std::move(shape), rest.subspan(length)), reversal);
}

Bytes write_npy(const Tensor& tensor) {
  if (tensor.dtype() == DType::string) return write_strings(tensor);
  if (widened(tensor.dtype()) != tensor.dtype()) return write_npy(tensor.converted(widened(tensor.dtype())));
  const auto found = std::ranges::find(type_codes, tensor.dtype(), &TypeCode::dtype);
  if (found == type_codes.end()) fail_unsupported("a tensor of unknown type cannot be saved");
  return with_header(concat(element_size(tensor.dtype()) == 1 ? '|' : '<', found->code), tensor.shape(),
                     tensor.bytes());
}

}  // namespace tl
