// Name scopes. Exporters separate their levels with "/", "." or "__".
#pragma once

#include <string_view>
#include <vector>

#include "core/model.h"

namespace tl {

// The scopes that a name lies in, outermost first: "a" and "a/b" of "a/b/Add". The number in "input.12" is no level.
std::vector<std::string_view> scopes_of(std::string_view name);

// The name that places a node in scopes: its own, or its id where the file gives it none.
inline std::string_view scoped_name(const Model& model, NodeId node) {
  return model[model[node].name.empty() ? model[node].id : model[node].name];
}

}  // namespace tl
