// Finite state entropy coding (tabled asymmetric numeral systems), as the converter's mixed-bit quantiser writes it.
#include <algorithm>
#include <bit>

#include "formats/byte_reader.h"
#include "formats/mslite/encodings.h"

namespace tl::mslite {
namespace {

constexpr unsigned word_bits = 64;
constexpr unsigned largest_table_log = 16;

struct State {
  std::uint32_t symbol = 0;
  std::uint32_t base = 0;  // The next state is this plus `bits` bits of the stream.
  unsigned bits = 0;
};

std::vector<State> state_table(std::vector<std::uint32_t> frequencies, unsigned table_log) {
  const std::uint32_t size = 1U << table_log;
  std::uint64_t total = 0;
  for (const std::uint32_t frequency : frequencies) total += frequency;
  if (total != size) fail_invalid("its frequencies sum to ", total, ", not to ", size);

  std::vector<State> states(size);
  const std::uint32_t step = (size / 2) + (size / 8) + 3;
  // An even step would not visit every state.
  if (step % 2 == 0 && frequencies.size() > 1) fail_invalid("a table of ", size, " states cannot be filled");
  std::uint32_t position = 0;
  for (std::uint32_t symbol = 0; symbol < frequencies.size(); ++symbol) {
    for (std::uint32_t i = 0; i < frequencies[symbol]; ++i, position = (position + step) % size) {
      states[position].symbol = symbol;
    }
  }
  for (State& state : states) {
    const std::uint32_t rank = frequencies[state.symbol]++;
    state.bits = table_log + 1 - static_cast<unsigned>(std::bit_width(rank));
    state.base = (rank << state.bits) - size;
  }
  return states;
}

// The encoder pushed its bits, so they come back from the last word to the first, and from the low end of each.
class BitStack {
 public:
  BitStack(ByteReader& reader, std::uint32_t word_count)
      : words_(reader.take_bytes((std::uint64_t{word_count} - 1) * sizeof(std::uint64_t))),
        word_(reader.take<std::uint64_t>()),
        bits_left_(reader.take<std::uint8_t>()) {
    if (bits_left_ > word_bits) fail_invalid("its last word has ", bits_left_, " bits");
    word_ = bits_left_ == 0 ? 0 : word_ >> (word_bits - bits_left_);
  }

  std::uint32_t pop(unsigned count) {
    std::uint32_t value = 0;
    for (unsigned taken = 0; taken < count;) {
      if (bits_left_ == 0) next_word();
      const unsigned part = std::min(count - taken, bits_left_);
      value |= static_cast<std::uint32_t>(word_ & ((1U << part) - 1)) << taken;
      word_ >>= part;
      bits_left_ -= part;
      taken += part;
    }
    return value;
  }

 private:
  void next_word() {
    if (words_.empty()) fail_invalid("its data is cut off");
    word_ = ByteReader(words_.last(sizeof(word_))).take<std::uint64_t>();
    words_ = words_.first(words_.size() - sizeof(word_));
    bits_left_ = word_bits;
  }

  std::span<const std::byte> words_;
  std::uint64_t word_;
  unsigned bits_left_;
};

std::vector<std::uint32_t> take_words(ByteReader& reader, std::size_t count) {
  std::vector<std::uint32_t> words(count);
  for (std::uint32_t& word : words) word = reader.take<std::uint32_t>();
  reader.align_to(sizeof(std::uint64_t));
  return words;
}

}  // namespace

void decode_fse(std::span<const std::byte> stream, Tensor& result) {
  ByteReader reader(stream);
  const auto symbol_count = reader.take<std::uint16_t>();
  const auto table_log = reader.take<std::uint16_t>();
  const auto word_count = reader.take<std::uint32_t>();
  if (table_log > largest_table_log || word_count == 0) fail_invalid("its header is damaged");
  const std::vector<State> states = state_table(take_words(reader, symbol_count), table_log);
  const std::vector<std::uint32_t> centroids = take_words(reader, symbol_count);

  BitStack stack(reader, word_count);
  State state{.bits = table_log};
  for (std::size_t i = result.size(); i-- > 0;) {
    state = states[state.base + stack.pop(state.bits)];
    const std::uint32_t centroid = centroids[state.symbol];
    if (is_real(result.dtype())) {
      result.set_real(i, std::bit_cast<float>(centroid));
    } else {
      result.set_integer(i, static_cast<std::int32_t>(centroid));
    }
  }
}

}  // namespace tl::mslite
