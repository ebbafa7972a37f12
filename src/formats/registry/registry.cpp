#include "formats/registry/registry.h"

#include <algorithm>

#include "core/text.h"
#include "formats/mslite/mslite_format.h"
#include "formats/onnx/onnx_format.h"
#include "formats/openvino/openvino_format.h"
#include "formats/opinfo/opinfo_format.h"
#include "formats/quant_info/quant_info_format.h"
#include "formats/tflite/tflite_format.h"
#include "formats/tosa/tosa_format.h"
#include "formats/xmodel/xmodel_format.h"
#include "io/unicode.h"

namespace tl {

std::vector<const Format*> all_formats() {
  return {&tosa_format(),   &mslite_format(), &openvino_format(),   &xmodel_format(),
          &tflite_format(), &onnx_format(),   &quant_info_format(), &opinfo_format()};
}

const Format* recognize(const ByteSource& file) {
  const std::string head = as_utf8(as_text(file.read(0, std::min(file.size(), Probe::head_bytes))));
  const Format* plausible = nullptr;
  for (const Format* format : all_formats()) {
    const Match match = format->sniff({file, head});
    if (match == Match::certain) return format;
    if (match == Match::plausible && plausible == nullptr) plausible = format;
  }
  return plausible;
}

}  // namespace tl
