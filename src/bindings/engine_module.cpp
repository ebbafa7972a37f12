// The module of the workers. A worker serves as a decoder or as an executor; the library's first does both in turn.
#include <algorithm>

#include "bindings/decoder/decoder.h"
#include "bindings/door.h"
#include "bindings/executor/executor.h"

namespace tl {
namespace {

template <class State>
struct Answer {
  std::string_view type;
  Message (*function)(State&, const Message&);
};

constexpr Answer<Decoder> decoder_answers[] = {
    {"open", open_request},
    {"lay-out", lay_out_request},
    {"analyse", analyse_request},
    {"constant", constant_request},
    {"npy", npy_request},
    {"weights", weights_request},
    {"cost", cost_request},
    {"cost-csv", cost_csv_request},
    {"support", support_request},
    {"search-index", search_index_request},
    {"preview", preview_request},
    {"side-file", side_file_request},
    {"describe", describe_request},
    {"named-constant", named_constant_request},
    {"compare-structure", compare_structure_request},
};

constexpr Answer<Executor> executor_answers[] = {
    {"run", run_request},
    {"outputs-npz", outputs_npz_request},
    {"survey", survey_request},
    {"value", value_request},
    {"run-arrays", run_arrays_request},
    {"compare-values", compare_values_request},
    {"compare-dumps", compare_dumps_request},
};

template <class State, std::size_t count>
std::optional<Message> answer_from(const Answer<State> (&answers)[count], const Message& request) {
  static State state;
  const auto* found = std::ranges::find(answers, request.type(), &Answer<State>::type);
  if (found == std::end(answers)) return std::nullopt;
  return found->function(state, request);
}

}  // namespace

void receive(Message& message) {
  serve(message, [&] {
    if (std::optional<Message> reply = answer_from(decoder_answers, message)) return std::move(*reply);
    if (std::optional<Message> reply = answer_from(executor_answers, message)) return std::move(*reply);
    fail_usage("there is no request named ", message.type());
  });
}

}  // namespace tl
