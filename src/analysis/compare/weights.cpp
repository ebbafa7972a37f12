#include "analysis/compare/weights.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdio>
#include <utility>

#include "analysis/compare/overlay.h"
#include "core/error.h"

namespace tl::compare {
namespace {

constexpr double usual_weight_tolerance = 1e-5;
// The smallest float16.
constexpr double half_underflow = 6e-8;

Digest digest_from(const Operand& operand) {
  Digest digest{.is_readable = true, .bytes = hash_of(as_text(operand.tensor.bytes()))};
  for (const std::string& text : operand.tensor.strings()) digest.bytes = mixed(digest.bytes, hash_of(text));
  const Reals reals(operand);
  for (std::size_t i = 0; i < reals.size(); ++i) digest.elements += mixed(0, std::bit_cast<std::uint64_t>(reals[i]));
  const Moments moments = reals.moments();
  digest.magnitude = std::hypot(moments.mean, moments.deviation);
  return digest;
}

bool stands_for_reals(const Value& value) { return is_real(value.dtype) || !value.quantization.scales.empty(); }

}  // namespace

Side::Side(const Model& source, ReadConstant read)
    : model(source), flow(source), read_constant(std::move(read)), digests_(source.values().size()) {}

const Digest& Side::digest_of(ValueId constant) const {
  std::optional<Digest>& digest = digests_[constant.index];
  if (digest) return *digest;
  try {
    digest = digest_from({model, constant, read_constant(constant)});
  } catch (const Error& error) {
    if (reading_problem_.empty()) reading_problem_ = concat(model[model[constant].id], ": ", error.cause());
    digest = Digest{};
  }
  return *digest;
}

bool are_comparable_weights(const Side& a, ValueId in_a, const Side& b, ValueId in_b) {
  const Value& first = a.model[in_a];
  const Value& second = b.model[in_b];
  const bool are_alike =
      first.dtype == second.dtype || (stands_for_reals(first) && stands_for_reals(second)) ||
      (bits_of(first.dtype) > 16 && bits_of(second.dtype) > 16 && stands_for_reals(first) == stands_for_reals(second));
  return are_alike && a.digest_of(in_a).is_readable && b.digest_of(in_b).is_readable;
}

std::string weight_difference(const Side& a, ValueId in_a, const Side& b, ValueId in_b, const Tolerances& tolerances) {
  const bool is_same_type = a.model[in_a].dtype == b.model[in_b].dtype;
  if (is_same_type && a.digest_of(in_a).bytes == b.digest_of(in_b).bytes) return {};
  const Tensor first = a.read_constant(in_a);
  const Tensor second = b.read_constant(in_b);
  if (first.size() != second.size()) return concat(shape_text(first.shape()), " → ", shape_text(second.shape()));
  const Overlay overlay({a.model, in_a, first}, {b.model, in_b, second});

  const bool are_whole = !stands_for_reals(a.model[in_a]) || !stands_for_reals(b.model[in_b]);
  ElementLimit limit{tolerances.absolute, tolerances.relative.value_or(are_whole ? 0 : usual_weight_tolerance)};
  if (!is_same_type && !are_whole) {
    limit.relative += std::max(rounding_of(first.dtype()), rounding_of(second.dtype()));
    limit.absolute += a.model[in_a].is_scaled() || b.model[in_b].is_scaled() ? overlay.step() : half_underflow;
  }
  const std::optional<Mismatch> mismatch = overlay.first_mismatch(limit);
  if (!mismatch && overlay.move() != ChannelMove::none && first.shape() == second.shape() &&
      share_operators(a.model, b.model)) {
    return "the same numbers, transposed";
  }
  if (!mismatch) return {};
  // A converter may reorder the columns of a matrix to suit another layout.
  if (a.digest_of(in_a).elements == b.digest_of(in_b).elements)
    return share_operators(a.model, b.model) ? "the same numbers in another order" : "";
  const std::string numbers = concat(brief_text(mismatch->expected), " → ", brief_text(mismatch->found));
  if (second.size() == 1) return numbers;
  return concat(grouped_text(mismatch->count), " of ", grouped_text(second.size()),
                mismatch->count == 1 ? " differs" : " differ", ", by up to ",
                brief_text(overlay.agreement().largest_error), "; first at [", join(mismatch->index, ", "),
                "]: ", numbers);
}

double rounding_of(DType dtype) {
  if (!is_real(dtype)) return 0;
  if (dtype == DType::float16) return 0x1p-10;
  if (dtype == DType::bfloat16) return 0x1p-7;
  return bits_of(dtype) < 16 ? 0x1p-2 : 0x1p-23;
}

std::string brief_text(double number) {
  constexpr double largest_whole = 1e15;
  if (!std::isfinite(number)) return number_text(number);
  std::array<char, 32> digits{};
  const bool is_whole = number == std::round(number) && std::abs(number) < largest_whole;
  std::snprintf(digits.data(), digits.size(), is_whole ? "%.0f" : "%.4g", number);
  return digits.data();
}

}  // namespace tl::compare
