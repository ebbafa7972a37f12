#include <string_view>
#include <utility>

#include "bindings/decoder/decoder.h"
#include "bindings/door.h"

namespace tl {
namespace {

using Answer = Message (*)(Decoder&, const Message&);

constexpr std::pair<std::string_view, Answer> answers[] = {
    {"open", open_request},       {"lay-out", lay_out_request},
    {"analyse", analyse_request}, {"constant", constant_request},
    {"npy", npy_request},         {"weights", weights_request},
    {"cost", cost_request},       {"cost-csv", cost_csv_request},
    {"support", support_request}, {"search-index", search_index_request},
};

}  // namespace

void receive(Message& message) {
  static Decoder decoder;
  serve(message, [&] {
    for (const auto& [type, answer] : answers) {
      if (type == message.type()) return answer(decoder, message);
    }
    fail_usage("the decoder has no request named ", message.type());
  });
}

}  // namespace tl
