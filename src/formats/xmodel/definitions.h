// An xmodel carries the definitions of the XIR release that wrote it. They differ from today's, and they count.
#pragma once

#include <span>

#include "catalog/catalog.h"
#include "core/model.h"
#include "formats/xmodel/messages.h"

namespace tl::xmodel {

// The built-in catalog, with the file's operands, types and defaults in place of its own.
Catalog catalog_with(std::span<const DefinitionMessage> definitions);

// Adds the file's definitions to the model as a table.
void list_definitions(std::span<const DefinitionMessage> definitions, Model& model);

}  // namespace tl::xmodel
