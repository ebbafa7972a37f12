#include "api/foreign_file.h"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <utility>

#include "core/error.h"
#include "formats/json_probe.h"
#include "io/tosa_test.h"
#include "io/unicode.h"

namespace tl {
namespace {

constexpr std::string_view known_formats = "TOSA, TFLite, ONNX, MindSpore Lite, OpenVINO IR, Vitis AI or op-info";

struct Signature {
  std::string_view magic;
  std::string_view account;
  ErrorKind kind = ErrorKind::invalid;
};

constexpr auto signatures = std::to_array<Signature>({
    {"\x93NUMPY", "this is a NumPy array, not a model: open a model first, then give the array as its input"},
    {"PK\x03\x04", "this is a zip archive, not a model"},
    {"\x1f\x8b", "this is a gzip archive: unpack it first"},
    {"\x89PNG", "this is a PNG image, not a model"},
    {"\xff\xd8\xff", "this is a JPEG image, not a model"},
    {"%PDF", "this is a PDF document, not a model"},
    {"\x89HDF", "this is an HDF5 (Keras) file, a format that is not supported", ErrorKind::unsupported},
    {"GGUF", "this is a GGUF model, a format that is not supported", ErrorKind::unsupported},
});

std::string head_of(const ByteSource& file) {
  constexpr std::uint64_t head_bytes = 2048;
  return std::string(json_body(as_utf8(as_text(file.read(0, std::min(file.size(), head_bytes))))));
}

// Empty unless the file is what a clone or a download leaves in place of the one that was meant.
std::string_view placeholder_account_of(const ByteSource& file) {
  const std::string head = head_of(file);
  if (head.starts_with("version https://git-lfs"))
    return "this is a Git LFS pointer, not the file itself: fetch it with `git lfs pull`";
  if (!head.starts_with('<') || head.contains('\0')) return "";
  for (const std::string_view tag : {"<!doctype html", "<html", "<head>", "<body", "<title>", "<error>"}) {
    if (contains_ignoring_case(head, tag))
      return "this is a web page, not the file itself: the download probably gave an error or a preview page";
  }
  return "";
}

// Stands for weights that are not to be had, and says why to whoever reads any part of them.
class UnreadableFile final : public ByteSource {
 public:
  UnreadableFile(std::string name, std::string cause)
      : ByteSource(std::move(name), std::numeric_limits<std::uint64_t>::max()), cause_(std::move(cause)) {}

 private:
  void read_into(std::uint64_t /*offset*/, std::span<std::byte> /*destination*/) const override {
    fail_invalid(cause_);
  }

  std::string cause_;
};

std::optional<Error> account_of(const ByteSource& file) {
  if (file.size() == 0) return Error(ErrorKind::invalid, "the file is empty");
  if (is_placeholder(file)) return Error(ErrorKind::invalid, std::string(placeholder_account_of(file)));
  const std::string head = head_of(file);
  for (const Signature& signature : signatures) {
    if (equal_ignoring_case(head.substr(0, signature.magic.size()), signature.magic)) {
      return Error(signature.kind, std::string(signature.account));
    }
  }
  if (const std::optional<TosaTest> test = read_tosa_test(file)) {
    return Error(ErrorKind::usage, concat("this describes a TOSA test: open it together with ",
                                          file_name_of(test->model_path), " and the files of its inputs"));
  }
  // Such as a server's "404: Not Found".
  constexpr std::uint64_t longest_quotation = 200;
  if (file.size() <= longest_quotation && !head.empty() && printable(head) == head)
    return Error(ErrorKind::invalid, concat("this is no model: all that it holds is the text ", head));
  if (head.starts_with(std::string_view("{\0", 2)) || head.starts_with(std::string_view("\0{", 2)))
    return Error(ErrorKind::invalid, "this seems to be JSON in UTF-16 with no byte-order mark: save it as UTF-8");
  // These have no signature.
  const std::string extension = lower_case(extension_of(file.name()));
  if (extension == ".onnx" || extension == ".tflite")
    return Error(ErrorKind::invalid,
                 concat("this is no ", extension, " model: it is damaged, encrypted or of another kind"));
  if (extension == ".bin")
    return Error(ErrorKind::invalid, "this seems to hold weights only: open it together with its .xml");
  return std::nullopt;
}

}  // namespace

bool is_placeholder(const ByteSource& file) { return !placeholder_account_of(file).empty(); }

void refuse_placeholder(const ByteSource& file) {
  if (is_placeholder(file)) fail_invalid(placeholder_account_of(file));
}

void explain_placeholder(Document& document, std::string_view name, const ByteSource& file) {
  Model& model = document.model;
  const std::string cause = concat(file.name(), ": ", placeholder_account_of(file));
  model.report(Severity::error, {}, cause);
  for (std::size_t index = 0; index < model.files().size(); ++index) {
    if (!document.sources[index] && file_name_of(model[model.files()[index].name]) == name)
      document.sources[index] = std::make_shared<UnreadableFile>(file.name(), cause);
  }
}

void refuse_foreign_files(std::span<const GivenFile> files) {
  // Weights say least about why their model was not recognised. A folder may well hold pictures and web pages.
  const auto telling = std::ranges::find_if(files, [](const GivenFile& each) {
    const std::string extension = lower_case(extension_of(each.path));
    return each.is_loose() ? extension != ".bin" : !extension.starts_with(".htm") && is_placeholder(*each.file);
  });
  const GivenFile& given = telling == files.end() ? files.front() : *telling;
  if (telling == files.end() && !given.is_loose())
    fail_invalid(given.path.substr(0, given.path.find('/')), " holds no ", known_formats, " file");
  Error error =
      account_of(*given.file)
          .value_or(Error(ErrorKind::invalid, concat("this is not a ", known_formats, " file, or it is cut off")));
  error.name_file(given.path);
  throw Error(error);
}

}  // namespace tl
