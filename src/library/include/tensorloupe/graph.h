// A model as its file has it. Names and types are those of `tensorloupe inspect --json`.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tensorloupe {

struct Value {
  std::string name;
  std::string dtype;
  std::optional<std::vector<std::int64_t>> shape;  // None for an unknown rank. An unknown dimension is -1.
  bool is_constant = false;
};

struct Node {
  std::string id;  // Unique in the model.
  std::string name;
  std::string type;
  std::vector<std::string> inputs;  // Names of values; empty for an operand that is left out.
  std::vector<std::string> outputs;
  std::map<std::string, std::string> attributes;  // Each value is JSON text.
};

struct Graph {
  std::string name;
  std::vector<Value> inputs;
  std::vector<Value> outputs;
  std::vector<Node> nodes;
  std::vector<Value> values;  // All of its tensors.
};

struct Diagnostic {
  std::string severity;  // "error", "warning" or "note"
  std::string node;      // An id; empty if it is about the whole file.
  std::string message;
};

}  // namespace tensorloupe
