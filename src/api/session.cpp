#include "api/session.h"

#include "core/error.h"

namespace tl {

struct Session::Prepared {};

Session::Session(const Document& document) : document_(&document) {}
Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;
Session::~Session() = default;

RunResult Session::run(std::vector<NamedTensor> /*inputs*/, const RunOptions& /*options*/) {
  fail_unsupported(document_->model[document_->model.header.title], " models cannot be run");
}

void Session::reset() { prepared_.reset(); }

}  // namespace tl
