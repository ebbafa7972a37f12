#pragma once

#include "formats/format.h"

namespace tl::openvino {

// Whether the text starts an XML document whose root is a <net>.
bool starts_net(std::string_view head);

// Reads the .xml whole, and nothing of the .bin.
void decode_net(const Source& file, const FindFile& find_file, Document& document);

}  // namespace tl::openvino
