// NumPy itself reads and writes these files in tests/cli; here are the files that it would never write.
#include "io/npy.h"

#include "io/npz.h"
#include "support/testing.h"

namespace tl {
namespace {

Tensor read_npy_parts(std::string_view descr, std::string_view fortran_order, std::string_view shape,
                      std::string_view data = "", char version = 1) {
  const std::string header =
      concat("{'descr': ", descr, ", 'fortran_order': ", fortran_order, ", 'shape': ", shape, "}\n");
  const std::string file = concat("\x93NUMPY", version, '\0', static_cast<char>(header.size()), '\0', header, data);
  return read_npy(std::as_bytes(std::span(file)));
}

TEST_CASE("in Fortran order the first index of strings runs fastest") {
  CHECK(read_npy_parts("'|S1'", "True", "(2, 3)", "adbecf") ==
        Tensor::of_strings({2, 3}, {"a", "b", "c", "d", "e", "f"}));
}

TEST_CASE("the width and the number of strings need not fit 32 bits") {
  CHECK(read_npy_parts("'|S4294967296'", "False", "(0,)") == Tensor::of_strings({0}, {}));
  CHECK_FAILS(read_npy_parts("'|S1'", "False", "(1000000000,)"), "over-limit", "string");
}

TEST_CASE("records and unknown versions of .npy are refused by name") {
  CHECK_FAILS(read_npy_parts("[('shape', '|u1')]", "False", "(1,)", "a"), "unsupported", "records");
  CHECK_FAILS(read_npy_parts("'|u1'", "False", "(1,)", "a", 4), "unsupported", "version 4");
}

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
