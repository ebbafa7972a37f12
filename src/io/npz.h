// NumPy's zip of named arrays.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/byte_source.h"
#include "io/byte_sink.h"

namespace tl {

bool is_npz(std::span<const std::byte> head);

// Stored or compressed, in the file's order.
std::vector<NamedTensor> read_npz(const ByteSource& file);

// Takes one tensor at a time, so that all of a model's weights need never be in memory together.
class NpzWriter {
 public:
  explicit NpzWriter(ByteSink& sink);
  NpzWriter(const NpzWriter&) = delete;
  NpzWriter& operator=(const NpzWriter&) = delete;
  ~NpzWriter();

  // A name that was used before gets a suffix. ".." is escaped, so that unzipping cannot leave its folder.
  void add(std::string_view name, const Tensor& tensor);
  // The same, for what `write_npy` made.
  void add(std::string_view name, const Bytes& npy);
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tl
