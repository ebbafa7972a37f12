#include "formats/xmodel/messages.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/limits.h"
#include "formats/node_limit.h"
#include "formats/xmodel/attribute_value.h"
#include "formats/xmodel/protobuf.h"

namespace tl::xmodel {
namespace {

Attribute attribute_of(std::string_view entry) {
  return {std::string(bytes_field(entry, 1)), parse_attribute_value(bytes_field(entry, 2)).literal};
}

Occurrence occurrence_of(std::uint32_t number) {
  return static_cast<Occurrence>(std::min<std::uint32_t>(number, std::to_underlying(Occurrence::at_least_one)));
}

TensorMessage parse_tensor(Reader reader) {
  TensorMessage tensor;
  // Sizes are declared unsigned, but XIR keeps them in an int, where -1 is an unknown one.
  while (reader.next()) {
    switch (reader.tag_and_type()) {
      case nested(1): tensor.name = take_bytes(reader); break;
      case varint(2): tensor.dims.push_back(reader.get_int32()); break;
      case nested(2):
        for (const std::int32_t dim : reader.get_packed_int32()) tensor.dims.push_back(dim);
        break;
      case varint(5): tensor.data_type = reader.get_int32(); break;
      case varint(6): tensor.bit_width = reader.get_int32(); break;
      case nested(10): tensor.attributes.push_back(attribute_of(take_bytes(reader))); break;
      default: reader.skip();
    }
  }
  sort_by_name(tensor.attributes);
  return tensor;
}

Argument parse_argument(Reader reader) {
  Argument argument;
  while (reader.next()) {
    switch (reader.tag_and_type()) {
      case nested(1): argument.name = take_bytes(reader); break;
      case nested(2): argument.producers.push_back(take_bytes(reader)); break;
      default: reader.skip();
    }
  }
  return argument;
}

OperatorMessage operator_of(Reader reader) {
  OperatorMessage op;
  while (reader.next()) {
    switch (reader.tag_and_type()) {
      case nested(1): op.name = take_bytes(reader); break;
      case nested(2): op.type = take_bytes(reader); break;
      case nested(3): {
        const std::string_view entry = take_bytes(reader);
        op.attributes.push_back(attribute_of(entry));
        if (op.attributes.back().name != "data") break;
        op.data = bytes_field(bytes_field(bytes_field(entry, 2), bytes_value_field), 1);
        break;
      }
      case nested(4): op.arguments.push_back(parse_argument(reader.get_message())); break;
      case nested(5): op.output = parse_tensor(reader.get_message()); break;
      default: reader.skip();
    }
  }
  sort_by_name(op.attributes);
  return op;
}

SubgraphMessage parse_subgraph(Reader reader, std::uint32_t depth) {
  if (depth > limits::nesting) fail_over_limit("subgraphs are nested more than ", limits::nesting, " deep");
  SubgraphMessage subgraph;
  while (reader.next()) {
    switch (reader.tag_and_type()) {
      case nested(1): subgraph.name = take_bytes(reader); break;
      case nested(3): subgraph.operators.push_back(take_bytes(reader)); break;
      case nested(5): subgraph.attributes.push_back(attribute_of(take_bytes(reader))); break;
      case nested(10): subgraph.children.push_back(parse_subgraph(reader.get_message(), depth + 1)); break;
      default: reader.skip();
    }
  }
  sort_by_name(subgraph.attributes);
  return subgraph;
}

Declaration parse_argument_declaration(std::string_view bytes) {
  Reader reader = reader_of(bytes);
  const bool has_occurrence = reader.next(2, protozero::pbf_wire_type::varint);
  return {bytes_field(bytes, 1), occurrence_of(has_occurrence ? reader.get_uint32() : 0), bytes_field(bytes, 4)};
}

Declaration parse_attribute_declaration(Reader reader) {
  Declaration attribute;
  while (reader.next()) {
    switch (reader.tag_and_type()) {
      case nested(1): attribute.name = take_bytes(reader); break;
      case varint(3): attribute.occurrence = occurrence_of(reader.get_uint32()); break;
      case nested(4): {
        AttributeValue value = parse_attribute_value(take_bytes(reader));
        attribute.value = std::move(value.literal);
        attribute.value_field = value.field;
        break;
      }
      case varint(6): attribute.list_length = reader.get_int32(); break;
      case nested(7): attribute.annotation = take_bytes(reader); break;
      default: reader.skip();
    }
  }
  return attribute;
}

DefinitionMessage parse_definition(Reader reader) {
  DefinitionMessage definition;
  while (reader.next()) {
    switch (reader.tag_and_type()) {
      case nested(1): definition.name = take_bytes(reader); break;
      case nested(2): definition.arguments.push_back(parse_argument_declaration(take_bytes(reader))); break;
      case nested(3): definition.attributes.push_back(parse_attribute_declaration(reader.get_message())); break;
      case nested(4): definition.annotation = take_bytes(reader); break;
      default: reader.skip();
    }
    // Each node of the type gets a place for every one.
    constexpr std::size_t most_declarations = 256;
    if (definition.arguments.size() + definition.attributes.size() > most_declarations)
      fail_over_limit("an operator declares more than ", most_declarations, " operands and attributes");
  }
  return definition;
}

GraphMessage graph_of(Reader reader) {
  GraphMessage graph;
  while (reader.next()) {
    switch (reader.tag_and_type()) {
      case nested(1): graph.name = take_bytes(reader); break;
      case nested(5):
        graph.operators.push_back(take_bytes(reader));
        require_node_count(graph.operators.size());
        break;
      case nested(10): graph.root = parse_subgraph(reader.get_message(), 0); break;
      case nested(11): graph.attributes.push_back(attribute_of(take_bytes(reader))); break;
      case nested(101): graph.definitions.push_back(parse_definition(reader.get_message())); break;
      default: reader.skip();
    }
  }
  sort_by_name(graph.attributes);
  return graph;
}

// An operator starts with its name and its type. What follows them may be weights that run on past the head.
bool starts_like_operator(Reader at_operator) {
  const protozero::data_view rest = at_operator.data();
  const char* start = rest.data();
  const char* end = start + rest.size();
  protozero::skip_varint(&start, end);
  Reader reader(start, static_cast<std::size_t>(end - start));
  if (!reader.next() || reader.tag_and_type() != nested(1)) return false;
  reader.skip();
  if (!reader.next() || reader.tag_and_type() != nested(2)) return false;
  const std::string_view type = take_bytes(reader);
  return !type.empty() && printable(type) == type;
}

}  // namespace

bool starts_like_graph(std::string_view head) try {
  bool has_root = false;
  for (Reader reader = reader_of(head); reader.next(); reader.skip()) {
    switch (reader.tag_and_type()) {
      case nested(5): return starts_like_operator(reader);
      case nested(10): has_root = true; break;
      case nested(1):
      case nested(11):
      case nested(101): break;
      default: return false;
    }
  }
  return has_root;
} catch (const protozero::exception&) {
  return false;
}

GraphMessage parse_graph(std::string_view bytes) try {
  return graph_of(reader_of(bytes));
} catch (const protozero::end_of_buffer_exception&) {
  fail_invalid("this xmodel is cut off: a part of it runs past the end of the file");
} catch (const protozero::exception& error) {
  fail_invalid("this xmodel is damaged: ", error.what());
}

OperatorMessage parse_operator(std::string_view bytes) try {
  return operator_of(reader_of(bytes));
} catch (const protozero::exception& error) {
  fail_invalid("the operator's bytes are damaged: ", error.what());
}

}  // namespace tl::xmodel
