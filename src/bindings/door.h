// Messages between a wasm module and its JavaScript host. web/door.ts is the other side.
#pragma once

#include "viewer/message/message.h"

namespace tl {

void post(const Message& message);

// Each module defines it.
void receive(Message& message);

}  // namespace tl
