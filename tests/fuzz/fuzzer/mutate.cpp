#include "fuzz/fuzzer/mutate.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>
#include <random>
#include <vector>

#include "fuzz/fuzzer/targets.h"

namespace tl::fuzz {
namespace {

using protozero::pbf_wire_type;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_text(std::string_view bytes) {
  return std::ranges::all_of(bytes, [](char letter) { return letter >= ' ' || letter == '\n' || letter == '\t'; });
}

struct Field {
  std::uint32_t number = 0;
  pbf_wire_type type = pbf_wire_type::varint;
  std::int64_t integer = 0;
  float real = 0;
  std::string bytes;
};

// None if the bytes are not a protobuf message.
std::vector<Field> fields_of(const std::string& bytes) {
  std::vector<Field> fields;
  try {
    for (protozero::pbf_reader reader(bytes); reader.next();) {
      Field& field = fields.emplace_back(reader.tag(), reader.wire_type());
      switch (field.type) {
        case pbf_wire_type::varint: field.integer = reader.get_int64(); break;
        case pbf_wire_type::fixed32: field.real = reader.get_float(); break;
        case pbf_wire_type::length_delimited: field.bytes = reader.get_bytes(); break;
        default: return {};
      }
    }
  } catch (const protozero::exception&) {
    return {};
  }
  return fields;
}

std::string message_of(const std::vector<Field>& fields) {
  std::string bytes;
  protozero::pbf_writer writer(bytes);
  for (const Field& field : fields) {
    if (field.type == pbf_wire_type::varint) writer.add_int64(field.number, field.integer);
    if (field.type == pbf_wire_type::fixed32) writer.add_float(field.number, field.real);
    if (field.type == pbf_wire_type::length_delimited) writer.add_bytes(field.number, field.bytes);
  }
  return bytes;
}

class Mutator {
 public:
  explicit Mutator(std::uint32_t seed) : random_(seed) {}

  std::string files(std::string_view input) {
    const std::size_t mark = std::min(input.find(weights_mark), input.size());
    std::string model(input.substr(0, mark));
    if (mark == input.size()) return file(model);
    const std::string weights(input.substr(mark + weights_mark.size()));
    return below(4) == 0 ? model.append(weights_mark) + words(weights) : file(model).append(weights_mark) + weights;
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }

  std::int64_t integer_near(std::int64_t old) {
    constexpr auto powers = std::to_array({8U, 16U, 20U, 24U, 30U, 31U, 31U, 32U, 40U, 62U, 63U, 63U});
    const std::uint64_t nudge = below(3) - std::uint64_t{1};
    const std::uint64_t power = std::uint64_t{1} << powers[below(powers.size())];
    const auto choices = std::to_array<std::uint64_t>(
        {static_cast<std::uint64_t>(old) + nudge, 0, nudge, below(40) - 8, power - 1, power, nudge - power});
    return static_cast<std::int64_t>(choices[below(choices.size())]);
  }

  float real() {
    using Limits = std::numeric_limits<float>;
    constexpr auto reals = std::to_array<float>(
        {0, 1, 1e-9F, 1e9F, 1e19F, Limits::denorm_min(), Limits::max(), Limits::infinity(), Limits::quiet_NaN()});
    return below(3) == 0 ? -reals[below(reals.size())] : reals[below(reals.size())];
  }

  std::string file(const std::string& bytes) {
    if (is_text(bytes)) return below(4) == 0 ? lines(bytes) : digits(bytes);
    return message(bytes);
  }

  std::string lines(std::string text) {
    if (text.empty()) return text;
    const std::size_t first = text.rfind('\n', below(text.size())) + 1;
    const std::string line = text.substr(first, text.find('\n', first) - first) + '\n';
    return below(2) == 0 ? text.erase(first, line.size()) : text.insert(first, line);
  }

  std::string digits(std::string text) {
    std::vector<std::size_t> starts;
    for (std::size_t at = 1; at < text.size(); ++at) {
      if (is_digit(text[at]) && std::string_view("\"'>[(, -").contains(text[at - 1])) starts.push_back(at);
    }
    if (starts.empty()) return text;
    const std::size_t first = starts[below(starts.size())];
    const std::string old = text.substr(first, text.find_first_not_of("0123456789.", first) - first);
    if (below(8) == 0) return text.insert(first, old + ",");
    if (below(8) == 0) return text.erase(first, old.size() + (text[first + old.size()] == ',' ? 1 : 0));
    const bool is_real = old.contains('.') || below(10) == 0;
    return text.replace(first, old.size(),
                        is_real ? std::to_string(real()) : std::to_string(integer_near(old[0] - '0')));
  }

  // For flatbuffers and raw constants.
  std::string words(std::string bytes) {
    if (bytes.size() < sizeof(std::int32_t)) return bytes;
    std::size_t at = 0;
    std::int32_t old = 0;
    // Sizes, counts and indices are small; names and weights mostly are not.
    for (int tries = 0; tries < 4 && (tries == 0 || old < -256 || old > 256); ++tries) {
      at = below(bytes.size() / sizeof old) * sizeof old;
      std::memcpy(&old, &bytes[at], sizeof old);
    }
    const auto put = [&](auto value) { std::memcpy(&bytes[at], &value, std::min(sizeof value, bytes.size() - at)); };
    switch (below(8)) {
      case 0: put(real()); break;
      case 1: put(integer_near(old)); break;
      case 2: bytes[at + below(sizeof old)] = static_cast<char>(below(2) == 0 ? below(16) : below(256)); break;
      default: put(static_cast<std::int32_t>(integer_near(old)));
    }
    return bytes;
  }

  std::string packed_integers(std::string bytes) {
    const std::size_t at = below(bytes.size());
    std::string number;
    if (below(6) != 0) protozero::add_varint_to_buffer(&number, static_cast<std::uint64_t>(integer_near(bytes[at])));
    return bytes.replace(at, below(6) == 0 ? 0 : 1, number);
  }

  std::string message(const std::string& bytes) {
    std::vector<Field> fields = fields_of(bytes);
    if (fields.empty())
      return !bytes.empty() && bytes.size() < 12 && below(3) != 0 ? packed_integers(bytes) : words(bytes);
    // Names matter little, and most of what a model says lies in one long field.
    const auto pick = [&] { return fields.begin() + static_cast<std::ptrdiff_t>(below(fields.size())); };
    auto field = pick();
    for (int tries = 0; tries < 3 && !field->bytes.empty() && is_text(field->bytes); ++tries) field = pick();
    if (const auto other = pick(); other->bytes.size() > 4 * field->bytes.size() + 100) field = other;
    if (below(24) == 0) {
      fields.erase(field);
    } else if (below(24) == 0) {
      fields.insert(field, Field(*field));
    } else {
      *field = {field->number, field->type, integer_near(field->integer), real(), message(field->bytes)};
    }
    return message_of(fields);
  }

  std::mt19937 random_;
};

}  // namespace

std::string with_other_number(std::string_view input, std::uint32_t seed) { return Mutator(seed).files(input); }

}  // namespace tl::fuzz
