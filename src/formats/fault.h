#pragma once

#include <string>

#include "core/error.h"

namespace tl {

// Runs a step whose fault spoils only its own node or tensor. Gives the cause, or nothing. A limit still ends it all.
template <class Step>
std::string fault_of(const Step& step) {
  try {
    step();
    return "";
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::over_limit) throw;
    return error.cause();
  }
}

}  // namespace tl
