// The protobuf messages of an xmodel (XIR's serial_v2). Views point into the file's bytes.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/attribute.h"
#include "core/shape.h"

namespace tl::xmodel {

struct TensorMessage {
  std::string_view name;
  Shape dims;
  std::int32_t data_type = 0;
  std::int32_t bit_width = 0;
  Attributes attributes;
};

struct Argument {
  std::string_view name;
  std::vector<std::string_view> producers;  // Names of operators.
};

struct OperatorMessage {
  std::string_view name;
  std::string_view type;
  Attributes attributes;
  std::string_view data;  // All bytes of the attribute `data`.
  std::vector<Argument> arguments;
  std::optional<TensorMessage> output;
};

struct SubgraphMessage {
  std::string_view name;
  std::vector<std::string_view> operators;
  Attributes attributes;
  std::vector<SubgraphMessage> children;
};

// In the order of their numbers on the wire.
enum class Occurrence : std::uint8_t { required, optional, any_number, at_least_one };

// An argument or an attribute of a definition.
struct Declaration {
  std::string_view name;
  Occurrence occurrence = Occurrence::required;
  std::string_view annotation;
  // Of an attribute. Even a required one has a value, which tells its type.
  Literal value;
  std::uint32_t value_field = 0;
  std::int32_t list_length = 0;
};

struct DefinitionMessage {
  std::string_view name;
  std::vector<Declaration> arguments;
  std::vector<Declaration> attributes;
  std::string_view annotation;
};

struct GraphMessage {
  std::string_view name;
  std::vector<std::string_view> operators;  // Still encoded, so that only one at a time is held twice.
  SubgraphMessage root;
  Attributes attributes;
  std::vector<DefinitionMessage> definitions;
};

// Whether bytes that may stop anywhere begin as a graph does.
bool starts_like_graph(std::string_view head);

// These throw `invalid` for bytes that are cut off or are not protobuf. Attributes come sorted by name.
GraphMessage parse_graph(std::string_view bytes);
OperatorMessage parse_operator(std::string_view bytes);

}  // namespace tl::xmodel
