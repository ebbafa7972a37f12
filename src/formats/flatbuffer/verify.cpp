#include "formats/flatbuffer/verify.h"

#include <flatbuffers/reflection.h>

#include <limits>

#include "core/limits.h"
#include "core/text.h"

namespace tl::flatbuffer {
namespace {

constexpr std::size_t word = sizeof(flatbuffers::uoffset_t);

// Offsets may share their target, so a small buffer can describe a vast tree. Writers share a little, such as names.
constexpr std::uint64_t visits_of_each_byte = 16;

class Walk {
 public:
  Walk(const reflection::Schema& schema, std::span<const std::byte> buffer)
      : schema_(schema),
        start_(reinterpret_cast<const std::uint8_t*>(buffer.data())),
        size_(buffer.size()),
        verifier_(start_, size_, options()),
        budget_(visits_of_each_byte * size_) {}

  std::string damage() {
    if (table(*schema_.root_table(), target(0))) return {};
    if (is_repetitive_) return "the file is damaged: it refers to the same bytes over and over";
    return concat("the file is cut off or damaged: ", culprit_.empty() ? "its root table" : culprit_,
                  " does not fit in its ", byte_size_text(size_));
  }

 private:
  static flatbuffers::Verifier::Options options() {
    // Reads tolerate any alignment. The budget bounds the number of tables.
    return {.max_depth = limits::nesting,
            .max_tables = std::numeric_limits<flatbuffers::uoffset_t>::max(),
            .check_alignment = false,
            .max_size = static_cast<std::size_t>(limits::decoded_file_bytes + 1)};
  }

  // Where the offset at `place` leads; 0 if nowhere.
  std::size_t target(std::size_t place) const {
    const std::size_t distance = verifier_.VerifyOffset(place);
    return distance == 0 ? 0 : place + distance;
  }
  std::uint32_t word_at(std::size_t place) const { return flatbuffers::ReadScalar<std::uint32_t>(start_ + place); }

  bool spend(std::uint64_t bytes) {
    is_repetitive_ = bytes > budget_;
    if (!is_repetitive_) budget_ -= bytes;
    return !is_repetitive_;
  }

  bool string(std::size_t place) {
    return place != 0 && verifier_.VerifyString(reinterpret_cast<const flatbuffers::String*>(start_ + place)) &&
           spend(word_at(place));
  }

  bool vector(const reflection::Field& field, std::size_t place) {
    const reflection::BaseType element = field.type()->element();
    const std::size_t size = flatbuffers::GetTypeSize(element);
    if (place == 0 || !verifier_.VerifyVectorOrString(start_ + place, size)) return false;
    const std::uint32_t count = word_at(place);
    // Weights are not read when a file is decoded, and equal ones may well be shared.
    if (element != reflection::UByte && !spend(std::uint64_t{count} * size)) return false;
    if (flatbuffers::IsScalar(element)) return true;
    for (std::uint32_t index = 0; index < count; ++index) {
      const std::size_t item = target(place + word + (word * index));
      if (!(element == reflection::String ? string(item) : table(*table_type_of(schema_, field, nullptr), item))) {
        return false;
      }
    }
    return true;
  }

  bool child(const reflection::Field& field, std::size_t owner, std::size_t place) {
    if (field.type()->base_type() == reflection::String) return string(place);
    if (field.type()->base_type() == reflection::Vector) return vector(field, place);
    const auto* type = table_type_of(schema_, field, reinterpret_cast<const std::byte*>(start_ + owner));
    return type == nullptr || table(*type, place);
  }

  bool table(const reflection::Object& type, std::size_t place) {
    if (place == 0 || !spend(word) || !verifier_.VerifyTableStart(start_ + place)) return false;
    const auto* stored = reinterpret_cast<const flatbuffers::Table*>(start_ + place);
    // Scalars first: a union's tag must be sound before it is read.
    for (const bool scalars : {true, false}) {
      for (const reflection::Field* field : *type.fields()) {
        const reflection::BaseType base = field->type()->base_type();
        const std::size_t offset = stored->GetOptionalFieldOffset(field->offset());
        if (offset == 0 || flatbuffers::IsScalar(base) != scalars) continue;
        if (scalars ? verifier_.Verify(place + offset, flatbuffers::GetTypeSize(base))
                    : child(*field, place, target(place + offset))) {
          continue;
        }
        if (culprit_.empty()) culprit_ = concat(type.name()->string_view(), ".", field->name()->string_view());
        return false;
      }
    }
    return verifier_.EndTable();
  }

  const reflection::Schema& schema_;
  const std::uint8_t* start_;
  std::size_t size_;
  flatbuffers::Verifier verifier_;
  std::uint64_t budget_;
  bool is_repetitive_ = false;
  std::string culprit_;
};

}  // namespace

std::string find_damage(const reflection::Schema& schema, std::span<const std::byte> buffer) {
  return Walk(schema, buffer).damage();
}

const reflection::Object* table_type_of(const reflection::Schema& schema, const reflection::Field& field,
                                        const std::byte* table) {
  const reflection::Type* type = field.type();
  if (type->base_type() == reflection::Union) {
    // The tag is in the slot before the member.
    const auto slot = static_cast<flatbuffers::voffset_t>(field.offset() - sizeof(flatbuffers::voffset_t));
    const std::int64_t tag = reinterpret_cast<const flatbuffers::Table*>(table)->GetField<std::uint8_t>(slot, 0);
    const reflection::EnumVal* member = schema.enums()->Get(type->index())->values()->LookupByKey(tag);
    if (tag == 0 || member == nullptr) return nullptr;
    type = member->union_type();
  }
  return schema.objects()->Get(type->index());
}

}  // namespace tl::flatbuffer
