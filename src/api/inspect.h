// A model as plain data: the form of `inspect --json`, whose keys are a promise to users (docs/cli.md).
#pragma once

#include "core/attribute.h"
#include "core/model.h"

namespace tl {

Literal describe_model(const Model& model);
Literal describe_diagnostics(const Model& model);

}  // namespace tl
