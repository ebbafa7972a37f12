// What the JavaScript library asks of the executor.
#include <utility>

#include "api/exchange.h"
#include "bindings/executor/executor.h"

namespace tl {

Message run_arrays_request(Executor& executor, const Message& request) {
  Session& session = executor.session_for(files_of(request));
  // A count, since a request that is cancelled while it waits never arrives.
  if (std::exchange(executor.resets, request.integer("resets")) != request.integer("resets")) session.reset();
  Message reply("reply");
  for (const auto& [name, tensor] : run_on_arrays(executor.document, session, Message(request).take_tensors()))
    reply.add_tensor(name, tensor);
  return reply;
}

}  // namespace tl
