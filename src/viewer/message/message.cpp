#include "viewer/message/message.h"

#include <algorithm>
#include <span>
#include <string>

namespace tl {
namespace {

std::span<const Literal> items_of(const Fields& record, std::string_view name) {
  const Literal* list = find_attribute(record.fields, name);
  return list ? std::span(list->items) : std::span<const Literal>();
}

Literal& field_of(Fields& record, std::string_view name) {
  const auto found = std::ranges::find(record.fields, name, &Attribute::name);
  return found != record.fields.end() ? found->value : record.fields.emplace_back(std::string(name)).value;
}

}  // namespace

void Fields::put(std::string_view name, Literal value) { field_of(*this, name) = std::move(value); }

void Fields::add(std::string_view name, Fields item) { add(name, Literal::of_map(std::move(item.fields))); }

void Fields::add(std::string_view name, Literal item) {
  Literal& list = field_of(*this, name);
  list.kind = Literal::Kind::list;
  list.items.push_back(std::move(item));
}

std::string_view Fields::text(std::string_view name) const {
  const Literal* field = find_attribute(fields, name);
  return field ? std::string_view(field->text) : std::string_view();
}

double Fields::number(std::string_view name) const {
  const Literal* field = find_attribute(fields, name);
  if (!field) return 0;
  return field->is_real() ? field->real : static_cast<double>(field->integer);
}

std::int64_t Fields::integer(std::string_view name) const { return static_cast<std::int64_t>(number(name)); }

std::vector<std::int64_t> Fields::integers(std::string_view name) const {
  std::vector<std::int64_t> integers;
  for (const Literal& item : items_of(*this, name)) integers.push_back(item.integer);
  return integers;
}

std::vector<Fields> Fields::records(std::string_view name) const {
  std::vector<Fields> records;
  for (const Literal& item : items_of(*this, name)) records.push_back({item.fields});
  return records;
}

void Message::add_tensor(std::string_view name, const Tensor& tensor) {
  Fields header;
  header.set("name", name).set("dtype", name_of(tensor.dtype())).set("shape", Literal::of_integers(tensor.shape()));
  header.set("buffer", buffers.size());
  for (const std::string& text : tensor.strings()) header.add("strings", Literal::of_string(text));
  add("tensors", std::move(header));
  buffers.emplace_back(tensor.bytes().begin(), tensor.bytes().end());
}

std::vector<NamedTensor> Message::take_tensors() {
  std::vector<NamedTensor> tensors;
  for (const Fields& header : records("tensors")) {
    const DType dtype = dtype_named(header.text("dtype")).value_or(DType::unknown);
    std::vector<std::string> strings;
    for (const Literal& item : items_of(header, "strings")) strings.push_back(item.text);
    tensors.push_back({std::string(header.text("name")),
                       dtype == DType::string
                           ? Tensor::of_strings(header.integers("shape"), std::move(strings))
                           : Tensor(dtype, header.integers("shape"), std::move(buffers[header.index("buffer")]))});
  }
  return tensors;
}

Bytes bytes_of(std::string_view text) {
  const auto bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

}  // namespace tl
