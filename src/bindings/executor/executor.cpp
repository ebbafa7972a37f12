#include "bindings/executor/executor.h"

#include "api/open.h"

namespace tl {

Session& Executor::session_for(const std::vector<Source>& files) {
  if (session) return *session;
  document = open_files(files).document;
  return session.emplace(document);
}

}  // namespace tl
