// Where output goes. A zip writer goes back to patch its headers, so writes have an offset.
#pragma once

#include <cstdint>
#include <cstdio>
#include <span>
#include <string>

#include "core/tensor.h"

namespace tl {

class ByteSink {
 public:
  ByteSink() = default;
  ByteSink(const ByteSink&) = delete;
  ByteSink& operator=(const ByteSink&) = delete;
  virtual ~ByteSink() = default;

  // The offset is never past the end of what has been written.
  virtual void write(std::uint64_t offset, std::span<const std::byte> bytes) = 0;
};

class MemorySink final : public ByteSink {
 public:
  void write(std::uint64_t offset, std::span<const std::byte> bytes) override;
  Bytes take() { return std::move(bytes_); }

 private:
  Bytes bytes_;
};

// Writes beside the path and moves the result there on commit, so that a file is written whole or not at all.
class FileSink final : public ByteSink {
 public:
  explicit FileSink(std::string path);
  ~FileSink() override;

  void write(std::uint64_t offset, std::span<const std::byte> bytes) override;
  void commit();

 private:
  [[noreturn]] void fail_to_write() const;

  std::string path_;
  std::string draft_path_;
  std::FILE* file_ = nullptr;
};

}  // namespace tl
