// What a node is called in a list of registrations. The table is the catalog's fact `registered_names`, which
// docs/check.md describes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "core/model.h"

namespace tl {

struct RegisteredNames {
  std::vector<std::string> own;         // Alternatives. None for a node that is only an activation.
  std::vector<std::string> activation;  // Of what follows it in the same node, if anything does.
  std::vector<std::string> bias;        // Of the operator that adds its bias, where the registration takes none.
  std::optional<std::size_t> bias_input;
  std::vector<std::size_t> parameter_inputs;  // Those that a registration may have as attributes.
  std::vector<std::string> attribute_ports;   // A registration's inputs that the node has as attributes.
};

// Nothing if the table does not name the operator, or its mode or activation.
std::optional<RegisteredNames> registered_names_of(const Model& model, const Node& node, const Catalog& catalog);

}  // namespace tl
