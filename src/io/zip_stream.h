// Lets minizip read a ByteSource or write a ByteSink.
#pragma once

#include <ioapi.h>

#include <exception>

#include "core/byte_source.h"
#include "io/byte_sink.h"

namespace tl {

struct ZipStream {
  const ByteSource* source = nullptr;
  ByteSink* sink = nullptr;
  std::uint64_t size = 0;
  std::uint64_t position = 0;
  // minizip reads an archive's list a few bytes at a time.
  Bytes ahead;
  std::uint64_t ahead_start = 0;
  // An exception must not unwind through C code, so it waits here until minizip has returned.
  std::exception_ptr failure;

  zlib_filefunc64_def functions();
  // Throws the waiting exception, if there is one; else `invalid` unless the call succeeded.
  void require(bool succeeded) const;
};

}  // namespace tl
