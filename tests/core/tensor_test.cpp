#include "core/tensor.h"

#include <cmath>
#include <limits>

#include "core/narrow_float.h"
#include "core/packing.h"
#include "support/testing.h"

namespace tl {
namespace {

using testing::bytes_of;
using Integers = std::vector<std::int64_t>;
using Reals = std::vector<double>;

TEST_CASE("packed elements are read in the stated bit order") {
  CHECK(unpack(DType::int4, {2}, bytes_of({0xF2})).to_integers() == Integers{2, -1});
  CHECK(unpack(DType::uint4, {2}, bytes_of({0xF2}), BitOrder::high_first).to_integers() == Integers{15, 2});
  CHECK(unpack(DType::uint1, {3}, bytes_of({0xA0}), BitOrder::high_first).to_integers() == Integers{1, 0, 1});
  CHECK(unpack(DType::uint3, {3}, bytes_of({0x38, 0x01})).to_integers() == Integers{0, 7, 4});
  CHECK(unpack(DType::int48, {}, bytes_of({0xFE, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0, 0})).to_integers() == Integers{-2});
  CHECK(unpack(DType::bfloat16, {2}, bytes_of({0x80, 0x3F, 0x20, 0xC0})).to_reals() == Reals{1, -2.5});
  CHECK_FAILS(unpack(DType::int16, {2}, bytes_of({1, 2, 3})), "invalid", "needs 4 bytes, but has 3");
}

TEST_CASE("narrow floats have the extremes of their specifications") {
  CHECK(decode_narrow_float(DType::float16, 0x7BFF) == 65504);
  CHECK(decode_narrow_float(DType::float16, 1) == 0x1p-24F);
  CHECK(decode_narrow_float(DType::float8_e4m3fn, 0x7E) == 448);
  CHECK(std::isnan(decode_narrow_float(DType::float8_e4m3fn, 0x7F)));
  CHECK(decode_narrow_float(DType::float8_e5m2, 0x7B) == 57344);
  CHECK(decode_narrow_float(DType::float8_e5m2, 0xFC) == -std::numeric_limits<float>::infinity());
  CHECK(decode_narrow_float(DType::float6_e2m3fn, 0x1F) == 7.5);
  CHECK(decode_narrow_float(DType::float6_e3m2fn, 0x1F) == 28);
  CHECK(decode_narrow_float(DType::float4_e2m1fn, 0xF) == -6);
  CHECK(decode_narrow_float(DType::float8_e8m0fnu, 0) == 0x1p-127F);
}

TEST_CASE("narrow floats round ties to even, and every code survives a round trip") {
  CHECK(Tensor::of_reals(DType::float16, {3}, {2049, 2051, 65520}).to_reals() ==
        Reals{2048, 2052, std::numeric_limits<double>::infinity()});
  CHECK(Tensor::of_reals(DType::float4_e2m1fn, {3}, {0.25, 2.5, 100}).to_reals() == Reals{0, 2, 6});
  for (const DType dtype : {DType::float16, DType::bfloat16, DType::float8_e4m3fn, DType::float8_e5m2, DType::nf4,
                            DType::float8_e8m0fnu, DType::float6_e2m3fn, DType::float6_e3m2fn, DType::mxint8}) {
    int changed = 0;
    for (int code = 0; code < 1 << bits_of(dtype); ++code) {
      const float value = decode_narrow_float(dtype, static_cast<std::uint16_t>(code));
      if (!std::isnan(value) && encode_narrow_float(dtype, value) != code) ++changed;
    }
    CHECK_MESSAGE(changed == 0, name_of(dtype));
  }
}

TEST_CASE("reals saturate into integers, and integers wrap") {
  CHECK(Tensor::of_reals(DType::int8, {4}, {-1.9, 300, -1e30, NAN}).to_integers() == Integers{-1, 127, -128, 0});
  CHECK(Tensor::of_integers(DType::int8, {2}, {128, -129}).to_integers() == Integers{-128, 127});
  CHECK(Tensor::of_integers(DType::uint64, {}, {-1}).text_at(0) == "18446744073709551615");
}

TEST_CASE("a long integer is rounded to float32 once") {
  // Just past the middle between two floats. A double does not hold its last bit, and would make it a tie.
  constexpr std::int64_t past_tie = (1LL << 60) + (1LL << 36) + 1;
  const Reals above{0x1p60 + 0x1p37};
  CHECK(Tensor::of_integers(DType::float32, {}, {past_tie}).to_reals() == above);
  CHECK(Tensor::of_integers(DType::int64, {}, {past_tie}).converted(DType::float32).to_reals() == above);
  CHECK(Tensor::of_integers(DType::uint64, {2}, {past_tie, -1}).converted(DType::float32).to_reals() ==
        Reals{above[0], 0x1p64});
}

TEST_CASE("sizes that overflow are refused before anything is allocated") {
  CHECK_FAILS(Tensor(DType::float32, {1 << 16, 1 << 16}), "over-limit", "65536×65536");
  CHECK_FAILS(Tensor(DType::int8, {1LL << 40, 1LL << 40}), "over-limit", "64 bits");
  CHECK(Tensor(DType::float32, {3, 0}).size() == 0);
}

}  // namespace
}  // namespace tl
