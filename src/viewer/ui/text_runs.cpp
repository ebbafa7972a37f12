#include "viewer/ui/text_runs.h"

#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <utility>

namespace tl::ui {
namespace {

// In bytes. A run is one rectangle of the font atlas.
constexpr std::size_t longest_run = 120;

bool needs_shaping(unsigned character) {
  constexpr std::array<std::pair<unsigned, unsigned>, 6> blocks{{
      {0x0590, 0x109F},  // From Hebrew and Arabic, through the scripts of India, to Thai, Tibetan and Myanmar.
      {0x1780, 0x18AF},  // Khmer and Mongolian.
      {0x200C, 0x200F},  // Joiners and marks of direction.
      {TextRuns::first_stand_in, TextRuns::last_stand_in},
      {0xFB1D, 0xFDFF},  // Presentation forms of Hebrew and Arabic.
      {0xFE70, 0xFEFC},
  }};
  return std::ranges::any_of(blocks, [&](auto block) { return character >= block.first && character <= block.second; });
}

// Spaces, digits and punctuation between two words take their place from the direction of those words.
bool is_neutral(unsigned character) {
  return character < 0x80 && ((character | 0x20U) < 'a' || (character | 0x20U) > 'z');
}

std::string utf8_of(ImWchar character) {
  std::array<char, 5> bytes{};
  ImTextCharToUtf8(bytes.data(), character);
  return bytes.data();
}

}  // namespace

std::string TextRuns::replaced(std::string_view line) {
  std::string result;
  std::size_t start = 0;  // Of the run that is being gathered,
  std::size_t end = 0;    // which ends with its last letter. All before `start` is in the result.
  const auto close_run = [&](std::size_t next_start) {
    if (end > start) result += stand_in_for(line.substr(start, end - start));
    result += line.substr(end, next_start - end);
    start = end = next_start;
  };
  bool is_in_run = false;
  for (std::size_t at = 0; at < line.size();) {
    unsigned character = 0;
    const std::size_t next = at + ImTextCharFromUtf8(&character, line.data() + at, line.data() + line.size());
    if (needs_shaping(character)) {
      if (!is_in_run || next - start > longest_run) close_run(at);
      end = next;
      is_in_run = true;
    } else if (!is_neutral(character)) {
      is_in_run = false;
    }
    at = next;
  }
  close_run(line.size());
  return result;
}

std::string TextRuns::text_of(ImWchar character) const {
  const std::size_t index = character - first_stand_in;
  return character >= first_stand_in && index < runs_.size() ? std::string(runs_[index]) : utf8_of(character);
}

std::string TextRuns::stand_in_for(std::string_view run) {
  auto found = stand_ins_.find(run);
  if (found == stand_ins_.end()) {
    if (first_stand_in + runs_.size() > last_stand_in) return std::string(run);
    found = stand_ins_.emplace(run, first_stand_in + runs_.size()).first;
    runs_.push_back(found->first);
  }
  return utf8_of(found->second);
}

}  // namespace tl::ui
