#include "io/zip_stream.h"

#include <algorithm>

#include "core/error.h"

namespace tl {
namespace {

ZipStream& stream_of(void* opaque) { return *static_cast<ZipStream*>(opaque); }

uLong read(void* opaque, void* /*file*/, void* destination, uLong count) try {
  ZipStream& stream = stream_of(opaque);
  if (stream.position >= stream.size) return 0;
  constexpr std::uint64_t least_bytes = 4096;
  const std::uint64_t left = stream.size - stream.position;
  const std::uint64_t length = std::min<std::uint64_t>(count, left);
  if (stream.position < stream.ahead_start || stream.position + length > stream.ahead_start + stream.ahead.size()) {
    stream.ahead = stream.source->read(stream.position, std::min(std::max(length, least_bytes), left));
    stream.ahead_start = stream.position;
  }
  std::copy_n(stream.ahead.data() + (stream.position - stream.ahead_start), length,
              static_cast<std::byte*>(destination));
  stream.position += length;
  return static_cast<uLong>(length);
} catch (...) {
  stream_of(opaque).failure = std::current_exception();
  return 0;
}

uLong write(void* opaque, void* /*file*/, const void* bytes, uLong count) try {
  ZipStream& stream = stream_of(opaque);
  stream.sink->write(stream.position, {static_cast<const std::byte*>(bytes), count});
  stream.position += count;
  stream.size = std::max(stream.size, stream.position);
  return count;
} catch (...) {
  stream_of(opaque).failure = std::current_exception();
  return 0;
}

long seek(void* opaque, void* /*file*/, ZPOS64_T offset, int origin) {
  ZipStream& stream = stream_of(opaque);
  if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += stream.position;
  if (origin == ZLIB_FILEFUNC_SEEK_END) offset += stream.size;
  stream.position = offset;
  return 0;
}

}  // namespace

zlib_filefunc64_def ZipStream::functions() {
  const auto succeed = [](void*, void*) { return 0; };
  return {.zopen64_file = [](void* opaque, const void*, int) { return opaque; },
          .zread_file = read,
          .zwrite_file = write,
          .ztell64_file = [](void* opaque, void*) -> ZPOS64_T { return stream_of(opaque).position; },
          .zseek64_file = seek,
          .zclose_file = succeed,
          .zerror_file = succeed,
          .opaque = this};
}

void ZipStream::require(bool succeeded) const {
  if (failure) std::rethrow_exception(failure);
  if (!succeeded) fail_invalid("the archive is damaged or cut off");
}

}  // namespace tl
