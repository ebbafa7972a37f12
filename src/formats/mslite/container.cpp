#include "formats/mslite/container.h"

#include <algorithm>
#include <optional>

#include "core/error.h"
#include "formats/byte_reader.h"
#include "formats/json_probe.h"
#include "formats/mslite/release.h"

namespace tl::mslite {
namespace {

using flatbuffer::Buffer;

constexpr std::string_view current_schema = "mslite";
constexpr std::string_view old_schema = "mslite_old";
constexpr std::string_view version_prefix = "MindSpore";

// Empty if the file is not encrypted.
std::string_view cipher_of(std::string_view head) {
  if (head.size() < sizeof(std::uint32_t)) return {};
  switch (ByteReader(std::as_bytes(std::span(head))).take<std::uint32_t>()) {
    case 0x7F3A5ED8: return "AES-GCM";
    case 0x7F3A5ED9: return "AES-CBC";
    case 0x7F3A5EDA: return "SM4-CBC";
    default: return {};
  }
}

// The root table of a file without an identifier, which nothing has verified yet. Reads throw `invalid`.
class UnverifiedRoot {
 public:
  static constexpr std::uint64_t version_slot = 1;
  static constexpr std::uint64_t tensors_slot = 7;

  explicit UnverifiedRoot(const ByteSource& file)
      : file_(file), table_(at<std::uint32_t>(0)), slots_(table_ - at<std::int32_t>(table_)) {}

  // The version came last to the table, and took the second slot.
  std::uint64_t slot_count() const { return (at<std::uint16_t>(slots_) / 2U) - 2U; }

  bool names_mindspore() const {
    const std::uint64_t field = table_ + at<std::uint16_t>(slots_ + 4 + (2 * version_slot));
    const std::uint64_t text = field + at<std::uint32_t>(field) + sizeof(std::uint32_t);
    return file_.contains(text, version_prefix.size()) &&
           as_text(file_.read(text, version_prefix.size())) == version_prefix;
  }

 private:
  template <class T>
  T at(std::uint64_t offset) const {
    return ByteReader(file_.read(offset, sizeof(T))).take<T>();
  }

  const ByteSource& file_;
  std::uint64_t table_;
  std::uint64_t slots_;
};

bool looks_like_unmarked_model(const ByteSource& file) {
  try {
    const UnverifiedRoot root(file);
    const std::uint64_t slots = root.slot_count();
    const bool fits = slots >= UnverifiedRoot::tensors_slot && slots <= UnverifiedRoot::tensors_slot + 2;
    return fits && (equal_ignoring_case(extension_of(file.name()), ".ms") || root.names_mindspore());
  } catch (const Error&) {
    return false;
  }
}

// The text form has no identifier, so its generation is the one whose operators and fields it names.
Container open_json(const ByteSource& file) {
  const Bytes bytes = file.read_all();
  const std::string_view text = as_text(bytes);
  try {
    return {Buffer::parse_json(current_schema, text), current_generation, true};
  } catch (const Error& as_current) {
    try {
      Buffer buffer = Buffer::parse_json(old_schema, text);
      const bool has_subgraphs = buffer.root().has("subGraph");
      return {std::move(buffer), has_subgraphs ? "MSL1" : "MSL0", true};
    } catch (const Error&) {
      throw as_current;
    }
  }
}

Container open_binary(const ByteSource& file, std::string_view identifier) {
  if (identifier == current_generation) return {Buffer::read(current_schema, file), current_generation};
  if (identifier == "MSL1") return {Buffer::read(old_schema, file), "MSL1"};
  if (identifier.starts_with("MSL") && identifier != "MSL0") {
    fail_unsupported("this is a MindSpore Lite model marked ", printable(identifier), "; we read MSL1 and MSL2");
  }
  if (UnverifiedRoot(file).slot_count() <= UnverifiedRoot::tensors_slot) {
    fail_unsupported("this MindSpore Lite model has the layout of a beta from before September 2020");
  }
  return {Buffer::read(old_schema, file), "MSL0"};
}

}  // namespace

Match sniff_container(const Probe& probe) {
  const std::string_view head = probe.head;
  // In a large model the tensors come long after the first nodes.
  if (has_json_key(head, "allTensors") ||
      (has_json_key(head, "nodes") && has_json_key(head, "value_type") && has_json_key(head, "outputIndex"))) {
    return Match::certain;
  }
  if (flatbuffer::identifier_of(head).starts_with("MSL") || !cipher_of(head).empty()) return Match::certain;
  return looks_like_unmarked_model(probe.file) ? Match::plausible : Match::none;
}

Container open_container(const ByteSource& file) {
  const Bytes head_bytes = file.read(0, std::min(file.size(), Probe::head_bytes));
  const std::string_view head = as_text(head_bytes);
  if (const std::string_view cipher = cipher_of(head); !cipher.empty()) {
    fail_unsupported("this MindSpore model is encrypted with ", cipher, "; convert it again without encryption");
  }
  const std::string_view identifier = flatbuffer::identifier_of(head);
  const bool is_json = !identifier.starts_with("MSL") && starts_as_json(head);
  Container container = is_json ? open_json(file) : open_binary(file, identifier);

  const flatbuffer::Table root = container.buffer.root();
  if (root.boolean("obfuscate")) {
    fail_unsupported("this MindSpore Lite model is obfuscated, and only its maker's closed library can restore it");
  }
  if (identifier == current_generation && release_named(root.text("version")) == Release{1, 1}) {
    fail_unsupported("this is the draft of MSL2 from MindSpore Lite 1.1, which numbers its operators differently");
  }
  return container;
}

}  // namespace tl::mslite
