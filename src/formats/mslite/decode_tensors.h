// From the file's one list of tensors to values: tensor i becomes value i.
#pragma once

#include <optional>
#include <vector>

#include "formats/flatbuffer/table.h"
#include "formats/format.h"
#include "formats/mslite/release.h"

namespace tl::mslite {

// What only the graph can tell about a tensor.
struct TensorUse {
  bool is_produced = false;
  bool is_model_input = false;
  bool is_subgraph_input = false;
  bool is_bias = false;           // Of a layer with quantised weights.
  bool states_layout = false;     // Its consumer goes by its `format`, which is otherwise not to be trusted.
  std::int64_t channel_axis = 0;  // Along which its scales vary, if it has several. May be negative.
};

struct TensorOrigin {
  std::optional<Release> release;
  std::uint32_t inline_source = 0;  // Holds the buffer that the tables are in.
};

void decode_tensors(const std::vector<flatbuffer::Table>& tensors, const std::vector<TensorUse>& uses,
                    const TensorOrigin& origin, const FindFile& find_file, Document& document);

}  // namespace tl::mslite
