// Finds the value that a dump holds, from a file name as tools write it.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/compare/flow.h"

namespace tl::compare {

// Tools replace the characters that a file name cannot hold, and add counters, operator types, ports, shapes and
// times. So names are compared as words, and a value's name may be any run of the words of the file's.
class DumpNames {
 public:
  struct Guess {
    ValueId value;
    bool is_whole = false;  // The value's name is all of the file's, but for its extension and a port.
  };

  // The flow must outlive it.
  explicit DumpNames(const Flow& flow);

  // The likeliest first.
  std::vector<Guess> guesses_for(std::string_view file_name) const;

 private:
  struct Entry {
    ValueId value;
    NodeId node;  // Where the name is that of a node, whose ports the file name may count.
    std::string_view spelling;
  };

  void add(std::string_view name, ValueId value, NodeId node);
  std::vector<ValueId> values_starting(const std::string& start) const;

  const Flow& flow_;
  std::map<std::string, std::vector<Entry>> entries_;
};

}  // namespace tl::compare
