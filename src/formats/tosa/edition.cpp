#include "formats/tosa/edition.h"

#include <algorithm>
#include <array>
#include <vector>

#include "core/error.h"
#include "core/shape.h"
#include "formats/json_probe.h"

namespace tl::tosa {
namespace {

using flatbuffer::Buffer;
using flatbuffer::Table;

// Operator numbers.
namespace v0 {
constexpr std::int64_t clamp = 10, add = 14, pad = 53, rescale = 63, constant = 64, erf = 71;
}  // namespace v0
namespace v1 {
constexpr std::int64_t add = 15, greater_equal = 48, constant = 67, identity = 68;
}  // namespace v1

[[noreturn]] void refuse(std::string_view name) {
  fail_unsupported("this is ", name, ", which is not read; 0.60 to 0.100 and the released layouts of 1.0 and 1.1 are");
}
[[noreturn]] void refuse_old() { refuse("TOSA 0.50 or older"); }
[[noreturn]] void refuse_draft(const Edition& edition, std::string_view date) {
  refuse(concat("a TOSA ", edition.version, " draft of ", date));
}

// Until 0.70 the version was the schema's default, so nothing was stored.
Edition stated_edition(const Table& version) {
  const std::int64_t major = std::max<std::int64_t>(version.integer("_major"), 0);
  if (major == 0 && version.integer("_minor") < 0) return {.version = "0.60.0", .release = "0.60"};
  const std::int64_t minor = std::max<std::int64_t>(version.integer("_minor"), 0);
  Edition edition{.version = concat(major, ".", minor, ".", std::max<std::int64_t>(version.integer("_patch"), 0)),
                  .is_draft = version.boolean("_draft")};
  if (major > 1 || (major == 0 && (minor < 51 || minor > 100))) refuse(concat("TOSA ", edition.version));
  constexpr auto early_releases = std::to_array<std::string_view>({"0.60", "0.70", "0.80", "0.90", "0.100"});
  if (major == 0) edition.release = early_releases[static_cast<std::size_t>((minor - 51) / 10)];
  if (major == 1) edition.release = minor == 0 ? "1.0" : "1.1";
  return edition;
}

struct Outline {
  explicit Outline(const Table& root) : has_late_fields(root.has("software_version")) {
    for (const Table& region : root.tables("regions")) {
      for (const Table& block : region.tables("blocks")) {
        has_late_fields = has_late_fields || block.has("shapes");
        operators.append_range(block.tables("operators"));
        tensors.append_range(block.tables("tensors"));
      }
    }
  }

  std::vector<Table> operators;
  std::vector<Table> tensors;
  bool has_late_fields;  // Such as no draft of 2024 had.
};

// Some writers of 0.80 stored no version either.
void recognise_0_80(Edition& edition, const Table& root) {
  if (root.table("version").has("_minor")) return;
  const Outline outline(root);
  if (std::ranges::any_of(outline.tensors,
                          [](const Table& t) { return t.boolean("variable") || t.boolean("is_unranked"); }) ||
      std::ranges::any_of(outline.operators, [](const Table& op) { return op.integer("op") >= v0::erf; })) {
    edition = {.version = "0.80.0", .release = "0.80"};
  }
}

std::string_view schema_of_0_100(const Outline& outline) {
  // Operators, each with the tag that it had before the union lost three members.
  constexpr auto old_tags = std::to_array<std::pair<std::int64_t, std::int64_t>>({{54, 6},
                                                                                  {56, 7},
                                                                                  {57, 8},
                                                                                  {61, 9},
                                                                                  {10, 10},
                                                                                  {63, 11},
                                                                                  {27, 12},
                                                                                  {15, 13},
                                                                                  {67, 14},
                                                                                  {68, 15},
                                                                                  {58, 16},
                                                                                  {30, 17},
                                                                                  {7, 18},
                                                                                  {6, 19},
                                                                                  {39, 20},
                                                                                  {66, 21},
                                                                                  {69, 22},
                                                                                  {70, 23}});
  for (const Table& op : outline.operators) {
    if (std::ranges::contains(old_tags, std::pair(op.integer("op"), op.integer("attribute_type")))) return "tosa_0_80";
  }
  const bool is_late = std::ranges::any_of(outline.operators, [](const Table& op) {
    const Table fields = op.table("attribute");
    switch (op.integer("op")) {
      case v0::rescale: return op.count("inputs") == 3;
      case v0::clamp: return fields.has("first") && !fields.has("fourth");
      case v0::pad: return op.count("inputs") == 2 && fields.has("first") && !fields.has("third");
      default: return false;
    }
  });
  return is_late ? "tosa_0_100_late" : "tosa_0_100";
}

// In the release an attribute's tag is its operator's number; in the earlier drafts it never is. Writers may leave
// an empty attribute out, and then the number of inputs tells.
bool has_released_operators(const Outline& outline) {
  std::int64_t votes = 0;
  for (const Table& op : outline.operators) {
    const std::int64_t number = op.integer("op");
    const std::int64_t tag = op.integer("attribute_type");
    const std::uint32_t inputs = op.count("inputs");
    if (tag != 0) {
      if (number != v1::identity) votes += tag == number ? 1 : -1;
    } else if ((number == v0::constant && inputs == 0) || (number == v0::add && inputs == 2)) {
      --votes;
    } else if ((number == v1::constant && inputs == 0) ||
               ((number == v1::add || number == v1::greater_equal) && inputs == 2)) {
      ++votes;
    }
  }
  return votes > 0 || outline.operators.empty();
}

// The draft of the winter of 2024 has the released operators, but the element types of 0.x.
bool has_released_types(const Outline& outline) {
  constexpr auto old_bits = std::to_array<std::int64_t>({0, 8, 8, 4, 8, 16, 32, 48, 32, 16, 16, 16, 64});
  constexpr auto new_bits = std::to_array<std::int64_t>({0, 8, 4, 8, 16, 32, 48, 32, 16, 16, 64, 8, 8});
  std::int64_t votes = 0;
  bool has_common_new_type = false;
  for (const Table& tensor : outline.tensors) {
    const auto type = static_cast<std::size_t>(tensor.integer("type"));
    // INT8, INT32 and FP32; in 0.x the rare INT4, INT16 and INT48.
    has_common_new_type = has_common_new_type || type == 3 || type == 5 || type == 7;
    const std::int64_t length = tensor.count("data");
    const std::int64_t count = known_element_count(tensor.integers("shape")).value_or(0);
    if (type >= old_bits.size() || length == 0 || count > 2 * length) continue;
    const auto fits = [&](std::int64_t bits) { return 8 * length >= count * bits && 8 * length < count * bits + 64; };
    votes += (fits(new_bits[type]) ? 1 : 0) - (fits(old_bits[type]) ? 1 : 0);
  }
  return votes == 0 ? has_common_new_type || outline.tensors.empty() : votes > 0;
}

std::string_view schema_of(const Edition& edition, const ByteSource& file) {
  if (edition.release != "0.100" && is_before_1_0(edition.release)) return "tosa_0_80";
  if (edition.release != "0.100" && !edition.is_draft) return "tosa_1";
  const Buffer buffer = Buffer::read("tosa_outline", file);
  const Outline outline(buffer.root());
  if (edition.release == "0.100") return schema_of_0_100(outline);
  if (!outline.has_late_fields) {
    if (!has_released_operators(outline)) refuse_draft(edition, "2024");
    if (edition.release == "1.1" && !has_released_types(outline)) refuse_draft(edition, "2024 or January 2025");
  }
  return "tosa_1";
}

// Read as the release, the preview of variables has a flag for the offset of its data, and an offset for its flag.
Buffer read_versionless(const ByteSource& file) {
  try {
    Buffer buffer = Buffer::read("tosa_0_80", file);
    const auto has_offset_as_flag = [](const Table& tensor) { return tensor.integer("variable") > 1; };
    if (std::ranges::none_of(Outline(buffer.root()).tensors, has_offset_as_flag)) return buffer;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::invalid) throw;
  }
  Buffer preview = Buffer::read("tosa_0_80_preview", file);
  const auto is_preview = [](const Table& tensor) { return tensor.has("data"); };
  if (std::ranges::any_of(Outline(preview.root()).tensors, is_preview)) return preview;
  return Buffer::read("tosa_0_80", file);
}

Edition edition_of_binary(const ByteSource& file) {
  const Buffer head = Buffer::read("tosa_head", file);
  if (std::ranges::any_of(head.root().tables("parts"), [](const Table& part) { return part.has("third"); }))
    refuse_old();
  return stated_edition(head.root().table("version"));
}

// JSON has names for numbers, so the wrong schema does not parse.
std::string_view json_schema_of(const Edition& edition, std::string_view text) {
  const auto has_any_key = [&](std::initializer_list<std::string_view> keys) {
    return std::ranges::any_of(keys, [&](std::string_view key) { return has_json_key(text, key); });
  };
  if (edition.release == "0.100") {
    const bool has_bare_rescale = text.contains("RescaleAttribute") && !has_any_key({"multiplier"});
    if (has_bare_rescale || has_any_key({"min_val", "pad_const"})) return "tosa_0_100_late";
    const bool is_early = has_any_key({"accum_dtype", "then_branch", "cond_branch", "new_shape", "start", "multiples"});
    return is_early ? "tosa_0_80" : "tosa_0_100";
  }
  if (is_before_1_0(edition.release)) return "tosa_0_80";
  if (!edition.is_draft) return "tosa_1";
  for (const std::string_view table : {"\"Conv", "\"Pool", "\"Axis", "\"TransposeConv", "\"NanPropagation", "\"FFT"}) {
    if (text.contains(concat(table, "Attribute\""))) refuse_draft(edition, "2024");
  }
  if (has_any_key({"double_round", "input_zp", "a_zp", "input1_zp", "pad_const"})) refuse_draft(edition, "2024");
  // That draft's library wrote out defaults, and knew none of the later fields.
  if (edition.release == "1.1" && has_any_key({"is_unranked"}) && has_any_key({"variable"}) &&
      !has_any_key({"shapes", "variable_name", "offset", "software_version"})) {
    refuse_draft(edition, "2024 or January 2025");
  }
  return "tosa_1";
}

}  // namespace

OpenedFile open_binary(const ByteSource& file) {
  Edition edition = edition_of_binary(file);
  Buffer buffer = edition.release == "0.60" ? read_versionless(file) : Buffer::read(schema_of(edition, file), file);
  if (edition.release == "0.60") recognise_0_80(edition, buffer.root());
  return {std::move(edition), std::move(buffer)};
}

OpenedFile open_json(std::string_view text) {
  if (!has_json_key(text, "regions")) refuse_old();
  // The parser needs the schema, and the schema follows from the version, so that is parsed alone.
  const std::string_view rest = text_after_json_key(text, "version").value_or("{}");
  const std::string head = concat("{version:", rest.substr(0, rest.find('}')), "}}");
  Edition edition = stated_edition(Buffer::parse_json("tosa_head", head).root().table("version"));
  Buffer buffer = Buffer::parse_json(json_schema_of(edition, text), text);
  if (edition.release == "0.60") recognise_0_80(edition, buffer.root());
  return {std::move(edition), std::move(buffer)};
}

bool is_unmarked_graph(const ByteSource& file) {
  try {
    const Buffer head = Buffer::read("tosa_head", file);
    return std::ranges::any_of(head.root().tables("parts"),
                               [](const Table& part) { return part.text("name") == "main" && part.has("third"); });
  } catch (const Error&) {
    return false;
  }
}

}  // namespace tl::tosa
