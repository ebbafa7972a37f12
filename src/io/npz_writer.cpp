#include <zip.h>

#include <unordered_set>
#include <utility>

#include "core/text.h"
#include "io/npy.h"
#include "io/npz.h"
#include "io/zip_stream.h"

namespace tl {
namespace {

std::string entry_name_of(std::string_view name) {
  constexpr std::size_t longest = 4096;
  std::string entry = shortened(printable(name), longest);
  for (const std::string_view climb : {"../", "..\\"}) {
    for (std::size_t at = entry.find(climb); at != std::string::npos; at = entry.find(climb, at))
      entry.replace(at, 2, "%2E%2E");
  }
  return entry;
}

}  // namespace

struct NpzWriter::State {
  ZipStream stream;
  zipFile archive = nullptr;
  std::unordered_set<std::string> names;
};

NpzWriter::NpzWriter(ByteSink& sink) : state_(std::make_unique<State>()) {
  state_->stream.sink = &sink;
  zlib_filefunc64_def functions = state_->stream.functions();
  state_->archive = zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &functions);
  state_->stream.require(state_->archive != nullptr);
}

NpzWriter::~NpzWriter() {
  if (state_->archive != nullptr) zipClose(state_->archive, nullptr);
}

void NpzWriter::add(std::string_view name, const Tensor& tensor) { add(name, write_npy(tensor)); }

void NpzWriter::add(std::string_view name, const Bytes& npy) {
  auto& [stream, archive, names] = *state_;
  std::string entry = entry_name_of(name);
  while (!names.insert(entry).second) entry += concat("#", names.size());
  entry += ".npy";
  // A fixed date, so that the same tensors give the same file.
  const zip_fileinfo details{.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
  constexpr uLong name_is_utf8 = 1U << 11U;
  stream.require(zipOpenNewFileInZip4_64(archive, entry.c_str(), &details, nullptr, 0, nullptr, 0, nullptr, 0, 0, 0, 0,
                                         0, 0, nullptr, 0, 0, name_is_utf8, 0) == ZIP_OK);
  stream.require(zipWriteInFileInZip(archive, npy.data(), static_cast<unsigned>(npy.size())) == ZIP_OK);
  stream.require(zipCloseFileInZip(archive) == ZIP_OK);
}

void NpzWriter::finish() {
  state_->stream.require(zipClose(std::exchange(state_->archive, nullptr), nullptr) == ZIP_OK);
}

}  // namespace tl
