#pragma once

#include <string>

#include "core/error.h"
#include "core/shape.h"
#include "program/primitives/common.h"

namespace tl::prim {

// An index into Program::blocks. A block may use every variable that is defined before its instruction.
using BlockIndex = std::uint32_t;

// (selector) -> the results of blocks[selector], which take no parameters. The selector has one element, an integer
// or a boolean (false is 0). One out of range is unpredictable.
struct Branch {
  std::vector<BlockIndex> blocks;
};

// How one result of every step of a loop is joined: concatenated along an axis that it has.
struct Scan {
  std::int64_t axis = 0;
  bool reverse = false;  // The last step's comes first.
};

// (carried...) -> (carried..., scans...)
// Both blocks take the carried values, whose shapes may change from step to step. `condition` gives one boolean; while
// it is true, `body` gives the next carried values and then one for each scan. After no step, a scan has the type of
// its variable, with 0 for each unknown dimension.
struct While {
  BlockIndex condition = 0;
  BlockIndex body = 0;
  std::vector<Scan> scans;
};

// (initial?) -> what was last written to the slot, in this run or an earlier one; before that, `initial`. Without
// either, the run is unpredictable. The instruction's output has the type.
struct ReadState {
  std::uint32_t slot = 0;  // An index into Program::states.
};

// (x) -> nothing. Never dropped, and in order with the reads.
struct WriteState {
  std::uint32_t slot = 0;
};

// (boolean tensor) -> nothing. The run stops unless every element is true. Dropped only where it is proved to hold.
struct Require {
  ErrorKind kind = ErrorKind::unpredictable;
  std::string message;
};

// () -> values that stand for the outputs of a node that could not be lowered. Never in a Program that is for a run.
struct Unknown {};

}  // namespace tl::prim
