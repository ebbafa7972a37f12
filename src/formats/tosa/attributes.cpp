#include "formats/tosa/attributes.h"

#include <algorithm>

#include "core/packing.h"
#include "formats/tosa/edition.h"

namespace tl::tosa {
namespace {

// Bytes that are too few stay bytes, and the checks say so.
void read_as_number(Literal& value, DType dtype, std::string_view release) {
  const auto bytes = std::as_bytes(std::span(value.text));
  // 0.100 first stored every real as a float32, then in the tensor's type and padded with zeros.
  const bool fills_four_bytes = bytes.size() >= 4 && (bytes[2] | bytes[3]) != std::byte{0};
  if (is_before_1_0(release) && is_real(dtype) && fills_four_bytes) dtype = DType::float32;
  if (bits_of(dtype) == 0 || bytes.size() < packed_byte_size(dtype, {})) return;
  const Tensor number = unpack(dtype, {}, Bytes(bytes.begin(), bytes.end()));
  value = is_real(dtype) ? Literal::of_float32(static_cast<float>(number.real_at(0)))
                         : Literal::of_integer(number.integer_at(0));
}

}  // namespace

Attributes attributes_of(const flatbuffer::Table& op, const OperatorDefinition* definition, const Catalog& catalog,
                         std::string_view release, DType dtype) {
  const flatbuffer::Table table = op.table("attribute");
  Attributes attributes = table.attributes({"type"});
  if (definition == nullptr) return attributes;
  const int version = catalog.version_index(release);
  for (auto& [name, value, is_default] : attributes) {
    if (name == "identifier") name = "operator_name";
    if (name == "config") name = "domain_name";
    const AttributeDefinition* form = definition->find_attribute(name, version);
    if (form == nullptr || form->type.element != ElementKind::real || value.kind != Literal::Kind::bytes) continue;
    if (value.integer == 0) {
      value = {};
    } else {
      read_as_number(value, name.ends_with("_fp") ? DType::float32 : dtype, release);
    }
  }
  std::erase_if(attributes, [&](const Attribute& attribute) {
    // Early writers of 0.60 kept an accumulator type, which nothing read, in the slot that became local_bound.
    if (attribute.name == "local_bound" && release == "0.60") return true;
    return attribute.value.kind == Literal::Kind::none ||
           (attribute.is_default && definition->find_attribute(attribute.name, version) == nullptr);
  });
  if (table) return attributes;
  for (const AttributeDefinition& form : definition->attributes) {
    if (form.default_value && form.versions.contains(version))
      attributes.push_back({form.name, *form.default_value, true});
  }
  return attributes;
}

}  // namespace tl::tosa
