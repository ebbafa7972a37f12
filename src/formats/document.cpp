#include "formats/document.h"

#include <utility>

#include "core/error.h"

namespace tl {

std::uint32_t Document::add_source(std::string_view name, Source source) {
  const ModelFile file{.name = model.add_text(name), .size = source ? source->size() : 0, .is_missing = !source};
  sources.push_back(std::move(source));
  return model.add(file).index;
}

Bytes Document::read(const Constant& constant) const {
  const Source& source = sources[constant.source];
  if (!source) fail_invalid("the weights are in ", model[model.files()[constant.source].name], ", which is missing");
  return source->read(constant.offset, constant.length);
}

const OperatorDefinition* Document::definition_of(const Node& node) const {
  return catalog.find(model[node.type], catalog.version_index(model[node.version]));
}

}  // namespace tl
