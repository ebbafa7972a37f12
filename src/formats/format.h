// What the rest of the product knows of a file format.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/byte_source.h"
#include "core/tensor.h"
#include "formats/document.h"

namespace tl {

class Lowering;

// The start of a file. Weight files of gigabytes are sniffed too, so a format looks further only with good reason.
struct Probe {
  static constexpr std::uint64_t head_bytes = std::uint64_t{64} * 1024;

  const ByteSource& file;
  std::string_view head;
};

// `plausible` is for files with no identifier, known only by their structure. A certain match is preferred.
enum class Match : std::uint8_t { none, plausible, certain };

// Finds a file that belongs with the model by its name, such as "model.bin". Null if there is none.
using FindFile = std::function<Source(std::string_view name)>;

// Formats hold no state.
class Format {
 public:
  // As in `inspect --json`.
  virtual std::string_view name() const = 0;

  // A file of this format that cannot be read, being too old, cut off or encrypted, still matches: decode says why.
  virtual Match sniff(const Probe& probe) const = 0;

  // Fills the model, its sources and its catalog; use decode_document. Throws only if the file as a whole cannot be
  // read: a bad node or tensor becomes a diagnostic.
  virtual void decode(const Source& file, const FindFile& find_file, Document& document) const = 0;

  // The elements in the value's own type and shape: decompressed, but not dequantised.
  virtual Tensor read_constant(const Document& document, ValueId value) const;

  // Reports, into the document's model, what only this format can tell. The checks that hold for every format are in
  // src/analysis.
  virtual void check(Document& /*document*/) const {}

  // For a file that describes another, such as quantisation settings: adds what it says to that model's annotations.
  // Returns whether it had anything to say.
  virtual bool annotate(const Document& /*notes*/, Model& /*model*/) const { return false; }

  virtual void lower(const Document& document, Lowering& lowering) const;
  // The operators that `lower` knows, by their names in the catalog.
  virtual std::vector<std::string> runnable_operators() const { return {}; }

 protected:
  ~Format() = default;
};

// Decodes, gives ids, and takes categories and missing operand names from the catalog. Errors name the file.
Document decode_document(const Format& format, const Source& file, const FindFile& find_file = {});

}  // namespace tl
