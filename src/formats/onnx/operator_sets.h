// Domains and their versions. A node's version is "opset13" in the standard domain, and "com.microsoft 1" in another.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "formats/document.h"
#include "formats/onnx/fields.h"

namespace tl::onnx {

// By domain; that of the standard operators is empty.
using OperatorSets = std::map<std::string, std::int64_t>;

inline constexpr std::int64_t oldest_runnable_opset = 7;

// The standard domain has two spellings.
std::string domain_named(std::string name);
void read_operator_set(FileWindow& window, Extent message, OperatorSets& sets);

// Empty for a domain that is not imported.
std::string version_label(const OperatorSets& sets, const std::string& domain);
// Nothing for a label of another domain.
std::optional<std::int64_t> standard_opset(std::string_view label);

// Whether the catalog's operator is the one that has its name in that domain.
bool is_in_domain(const OperatorDefinition& definition, std::string_view domain);

}  // namespace tl::onnx
