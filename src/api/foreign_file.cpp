#include "api/foreign_file.h"

#include <algorithm>
#include <array>
#include <optional>

#include "core/error.h"

namespace tl {
namespace {

struct Signature {
  std::size_t offset;
  std::string_view magic;
  std::string_view account;
  ErrorKind kind = ErrorKind::invalid;
};

constexpr std::string_view web_page =
    "this is a web page, not a model: the download probably gave an error or a preview page";

constexpr auto signatures = std::to_array<Signature>({
    {0, "version https://git-lfs", "this is a Git LFS pointer, not the model itself: fetch it with `git lfs pull`"},
    {0, "<!doctype html", web_page},
    {0, "<html", web_page},
    {0, "\x93NUMPY", "this is a NumPy array, not a model: open a model first, then give the array as its input"},
    {0, "PK\x03\x04", "this is a zip archive, not a model that can be read: unpack it first"},
    {0, "\x1f\x8b", "this is a gzip archive: unpack it first"},
    {0, "\x89PNG", "this is a PNG image, not a model"},
    {0, "\xff\xd8\xff", "this is a JPEG image, not a model"},
    {0, "%PDF", "this is a PDF document, not a model"},
    {4, "TFL3", "this is a TensorFlow Lite model, a format that is not supported", ErrorKind::unsupported},
    {0, "\x89HDF", "this is an HDF5 (Keras) file, a format that is not supported", ErrorKind::unsupported},
    {0, "GGUF", "this is a GGUF model, a format that is not supported", ErrorKind::unsupported},
});

std::optional<Error> account_of(const ByteSource& file) {
  if (file.size() == 0) return Error(ErrorKind::invalid, "the file is empty");
  const Bytes head = file.read(0, std::min<std::uint64_t>(file.size(), 256));
  for (const Signature& signature : signatures) {
    const std::string_view start = signature.offset == 0 ? trim(as_text(head)) : as_text(head);
    if (start.size() > signature.offset &&
        equal_ignoring_case(start.substr(signature.offset, signature.magic.size()), signature.magic)) {
      return Error(signature.kind, std::string(signature.account));
    }
  }
  // These have no signature.
  const std::string extension = lower_case(extension_of(file.name()));
  if (extension == ".onnx")
    return Error(ErrorKind::unsupported, "this seems to be an ONNX model, a format that is not supported");
  if (extension == ".bin")
    return Error(ErrorKind::invalid, "this seems to hold weights only: open it together with its .xml");
  return std::nullopt;
}

}  // namespace

void refuse_foreign_files(std::span<const Source> files) {
  // Weights say least about why their model was not recognised.
  const auto is_weights = [](const Source& file) { return equal_ignoring_case(extension_of(file->name()), ".bin"); };
  const auto telling = std::ranges::find_if_not(files, is_weights);
  const ByteSource& file = telling == files.end() ? *files.front() : **telling;
  Error error = account_of(file).value_or(
      Error(ErrorKind::invalid,
            "this is not a TOSA, MindSpore Lite, OpenVINO IR, Vitis AI or op-info file, or it is cut off"));
  error.name_file(file.name());
  throw Error(error);
}

}  // namespace tl
