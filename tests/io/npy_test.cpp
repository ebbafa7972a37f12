// NumPy itself reads and writes these files in tests/cli; here are the files that it would never write.
#include "io/npy.h"

#include "io/npz.h"
#include "support/testing.h"

namespace tl {
namespace {

TEST_CASE("a .npy that is cut off anywhere is refused") {
  const Bytes file = write_npy(Tensor::of_reals(DType::float32, {2}, {1, 2}));
  for (std::size_t size = 6; size < file.size(); ++size)
    CHECK_FAILS(read_npy(std::span(file).first(size)), "invalid", "cut off");
}

TEST_CASE("a .npz keeps its order, and its names cannot climb out of a folder") {
  MemorySink sink;
  NpzWriter writer(sink);
  for (const char* name : {"z/卷积", "../x", "z/卷积"}) writer.add(name, Tensor::of_integers(DType::int4, {1}, {-7}));
  writer.finish();
  Bytes file = sink.take();

  const std::vector<NamedTensor> tensors = read_npz(*memory_source("a.npz", file));
  REQUIRE(tensors.size() == 3);
  CHECK(concat(tensors[0].name, " ", tensors[1].name, " ", tensors[2].name) == "z/卷积 %2E%2E/x z/卷积#2");
  CHECK(tensors[1].tensor == Tensor::of_integers(DType::int8, {1}, {-7}));

  file.resize(file.size() / 2);
  CHECK_FAILS(read_npz(*memory_source("a.npz", file)), "invalid", "damaged or cut off");
}

}  // namespace
}  // namespace tl
