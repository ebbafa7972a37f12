#include "formats/onnx/fields.h"

#include <algorithm>
#include <protozero/pbf_reader.hpp>
#include <utility>

#include "core/error.h"
#include "core/limits.h"

namespace tl::onnx {
namespace {

using WireType = protozero::pbf_wire_type;

constexpr std::uint64_t window_bytes = std::uint64_t{16} * 1024;
// A key, and then a number or a length.
constexpr std::uint64_t longest_head = 2 * std::uint64_t{protozero::max_varint_length};

[[noreturn]] void fail_cut_off() {
  fail_invalid("this ONNX file is cut off or damaged: a part of it runs past its end");
}

[[noreturn]] void fail_kind(std::uint32_t number) {
  fail_invalid("this ONNX file is damaged: a field numbered ", number, " holds the wrong kind of value");
}

}  // namespace

std::string_view FileWindow::view(Extent extent) {
  if (extent.length == 0) return {};
  if (extent.offset < offset_ || extent.offset + extent.length > offset_ + bytes_.size()) {
    if (extent.length > limits::tensor_bytes) fail_over_limit("a field has ", byte_size_text(extent.length));
    bytes_ = file_.read(extent.offset, std::max(extent.length, std::min(window_bytes, file_.size() - extent.offset)));
    offset_ = extent.offset;
  }
  return as_text(bytes_).substr(static_cast<std::size_t>(extent.offset - offset_),
                                static_cast<std::size_t>(extent.length));
}

bool Fields::next() try {
  const std::string_view head = window_.view({position_, std::min(longest_head, end_ - position_)});
  protozero::pbf_reader reader(head.data(), head.size());
  if (!reader.next()) return false;
  number_ = reader.tag();
  const WireType type = reader.wire_type();
  wire_type_ = std::to_underlying(type);
  const char* rest = reader.data().data();
  std::uint64_t length = type == WireType::fixed64 ? 8 : 4;
  if (type == WireType::varint || type == WireType::length_delimited) {
    varint_ = protozero::decode_varint(&rest, head.data() + head.size());
    length = type == WireType::varint ? 0 : varint_;
  }
  content_ = {position_ + static_cast<std::uint64_t>(rest - head.data()), length};
  if (length > end_ - content_.offset) fail_cut_off();
  position_ = content_.offset + length;
  return true;
} catch (const protozero::end_of_buffer_exception&) {
  fail_cut_off();
} catch (const protozero::exception& error) {
  fail_invalid("this ONNX file is damaged: ", error.what());
}

bool Fields::has_length() const { return wire_type_ == std::to_underlying(WireType::length_delimited); }

std::int64_t Fields::integer() const {
  if (wire_type_ != std::to_underlying(WireType::varint)) fail_kind(number_);
  return static_cast<std::int64_t>(varint_);
}

Extent Fields::extent() const {
  if (!has_length()) fail_kind(number_);
  return content_;
}

void Fields::append_integers(std::vector<std::int64_t>& values) const try {
  if (!has_length()) return values.push_back(integer());
  const std::string_view packed = window_.view(content_);
  const char* end = packed.data() + packed.size();
  for (const char* rest = end - packed.size(); rest != end;) {
    values.push_back(static_cast<std::int64_t>(protozero::decode_varint(&rest, end)));
  }
} catch (const protozero::exception&) {
  fail_kind(number_);
}

void Fields::append_fixed(Bytes& bytes) const {
  if (wire_type_ == std::to_underlying(WireType::varint)) fail_kind(number_);
  bytes.append_range(std::as_bytes(std::span(window_.view(content_))));
}

std::string text_field(FileWindow& window, Extent message, std::uint32_t number) {
  std::string text;
  for (Fields field(window, message); field.next();) {
    if (field.number() == number) text = field.text();
  }
  return text;
}

}  // namespace tl::onnx
