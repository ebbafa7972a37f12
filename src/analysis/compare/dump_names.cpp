#include "analysis/compare/dump_names.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "core/byte_source.h"
#include "core/graph_order.h"
#include "core/text.h"

namespace tl::compare {
namespace {

using Words = std::vector<std::string>;

// File systems end a name at 255 bytes.
constexpr std::size_t longest_name = 1024;
constexpr std::size_t shortest_cut_name = 60;
constexpr std::size_t most_namesakes = 16;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_number(std::string_view word) { return std::ranges::all_of(word, is_digit); }

// Runs of letters and digits, in lower case. An escape such as %2F parts words, as the character that it stands for.
Words words_of(std::string_view name) {
  const std::string text = lower_case(name.substr(0, longest_name));
  Words words(1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '%' && i + 2 < text.size() && is_digit(text[i + 1])) i += 2;
    if (is_digit(letter) || (letter >= 'a' && letter <= 'z') || static_cast<unsigned char>(letter) > 0x7F) {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

struct PortName {
  bool is_input = false;
  std::size_t number = 0;
  std::size_t end = 0;  // The word after it.
};

// "output_1", "out1", "input.0", or a last word that is a small number, as from "name:1".
std::optional<PortName> port_at(const Words& words, std::size_t place) {
  if (place >= words.size()) return std::nullopt;
  const std::string_view word = words[place];
  const std::size_t letters = static_cast<std::size_t>(std::ranges::find_if(word, is_digit) - word.begin());
  const std::string_view role = word.substr(0, letters);
  const bool is_input = role == "in" || role == "input";
  const bool is_apart = letters == word.size() && place + 1 < words.size();
  const std::string_view digits = is_apart ? std::string_view(words[place + 1]) : word.substr(letters);
  const auto number = digits.size() <= 2 ? parse_integer(digits) : std::nullopt;
  const bool is_named = is_input || role == "out" || role == "output" || (role.empty() && place + 1 == words.size());
  if (!is_named || !number) return std::nullopt;
  return PortName{is_input, static_cast<std::size_t>(*number), place + (is_apart ? 2 : 1)};
}

std::string_view without_extension(std::string_view name) {
  const std::string extension = lower_case(extension_of(name));
  constexpr std::string_view known[] = {".npy", ".bin", ".raw", ".dat", ".data", ".dump", ".out", ".tensor"};
  return std::ranges::contains(known, extension) ? name.substr(0, name.size() - extension.size()) : name;
}

}  // namespace

DumpNames::DumpNames(const Flow& flow) : flow_(flow) {
  const Model& model = flow.model;
  for (const ValueId value : values_of(model, model.graphs()[0])) {
    add(model[model[value].id], value, {});
    for (const Text alias : model[model[value].aliases]) add(model[alias], value, {});
  }
  for (const NodeId node : model[model.graphs()[0].nodes]) add(model[model[node].id], flow.result_of(node), node);
}

void DumpNames::add(std::string_view name, ValueId value, NodeId node) {
  std::vector<Entry>& entries = entries_[join(words_of(name), " ")];
  if (value && entries.size() < most_namesakes) entries.push_back({value, node, name});
}

std::vector<ValueId> DumpNames::values_starting(const std::string& start) const {
  std::vector<ValueId> values;
  for (auto next = entries_.lower_bound(start); next != entries_.end() && next->first.starts_with(start); ++next) {
    for (const Entry& entry : next->second) values.push_back(entry.value);
    if (values.size() >= most_namesakes) break;
  }
  return values;
}

std::vector<DumpNames::Guess> DumpNames::guesses_for(std::string_view file_name) const {
  const std::string_view stem = without_extension(file_name);
  const Words words = words_of(stem);
  // Numbers that follow these words are dimensions and ports, however well they match a value named "3".
  const auto is_detail = [&](const std::string& word) {
    return word == "shape" || word == "output" || word == "input";
  };
  const auto details = static_cast<std::size_t>(
      std::find_if(words.begin() + (words.empty() ? 0 : 1), words.end(), is_detail) - words.begin());

  using Merit = std::tuple<bool, bool, std::size_t, std::size_t, bool>;
  std::vector<std::pair<Merit, Guess>> found;
  for (std::size_t first = 0; first < words.size(); ++first) {
    std::string key;
    for (std::size_t end = first + 1; end <= words.size(); ++end) {
      key += concat(key.empty() ? "" : " ", words[end - 1]);
      const auto entries = entries_.find(key);
      if (entries == entries_.end() || (first >= details && first > 0 && (is_number(key) || is_detail(key)))) continue;
      const std::optional<PortName> port = port_at(words, end);
      for (const Entry& entry : entries->second) {
        ValueId value = entry.value;
        if (port && entry.node) {
          const Node& node = flow_.model[entry.node];
          const auto ports = flow_.model[port->is_input ? node.inputs : node.outputs];
          value = port->number < ports.size() ? ports[port->number].value : ValueId{};
        }
        if (!value || (port && port->is_input && !entry.node)) continue;
        const bool is_whole = first == 0 && (port ? port->end : end) == words.size();
        // Of "12_68", the counter comes first.
        const Merit merit{entry.spelling == stem, is_whole, is_number(key) ? 1 : key.size(), first, port && entry.node};
        found.emplace_back(merit, Guess{value, is_whole});
      }
    }
    // The names of fused layers can be longer than a file's may be.
    if (key.size() < shortest_cut_name) continue;
    for (const ValueId cut : values_starting(key))
      found.emplace_back(Merit{false, first == 0, key.size(), first, flow_.is_live(cut)}, Guess{cut, first == 0});
  }
  std::ranges::stable_sort(found, std::greater(), &std::pair<Merit, Guess>::first);
  std::vector<Guess> guesses;
  guesses.reserve(found.size());
  for (const auto& [merit, guess] : found) guesses.push_back(guess);
  return guesses;
}

}  // namespace tl::compare
