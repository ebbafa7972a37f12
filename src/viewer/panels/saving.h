#pragma once

#include <string>
#include <utility>

#include "core/text.h"
#include "viewer/workspace.h"

namespace tl {

// Has a worker make a file, and hands it to the user. A message in the reply is shown, whether or not it failed.
inline void save_from(Worker worker, Workspace& workspace, Message request, std::string file_name) {
  workspace.link.ask(worker, std::move(request), [&workspace, name = std::move(file_name)](Message& reply) {
    if (reply.has("message")) workspace.error = printable(reply.text("message"));
    if (!reply.failed()) workspace.link.save(name, std::move(reply.buffers[0]));
  });
}

}  // namespace tl
