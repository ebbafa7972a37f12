#include "api/check.h"

#include "analysis/checks.h"
#include "formats/format.h"

namespace tl {

void check(Document& document) {
  check_operators(document.model, document.catalog);
  check_connections(document.model);
  check_constants(document.model);
  document.format->check(document);
}

}  // namespace tl
