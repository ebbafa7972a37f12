// What the decoder and the executor share: the page's files, and the way a request is answered.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "api/shapes.h"
#include "core/byte_source.h"
#include "core/error.h"
#include "viewer/message/message.h"

namespace tl {

// The files that came with the request. They are read a range at a time, and may be kept beyond the request.
std::vector<Source> files_of(const Message& request);
std::vector<NamedShape> sizes_of(const Message& request);

Message reply_with(Bytes buffer);
Message failure_of(const Error& error);
// `share` runs from 0 to 1.
void report_progress(const Message& request, std::string_view stage, double share);

// Posts what `answer` returns, or the failure that it throws.
void serve(const Message& request, const std::function<Message()>& answer);

}  // namespace tl
