// A model as plain data: the form of `inspect --json`, whose keys are a promise to users (docs/cli.md).
#pragma once

#include "analysis/cost.h"
#include "core/attribute.h"
#include "core/model.h"

namespace tl {

Literal describe_model(const Model& model, const ModelCost& cost);
Literal describe_diagnostics(const Model& model);

}  // namespace tl
