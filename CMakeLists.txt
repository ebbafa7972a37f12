cmake_minimum_required(VERSION 3.28)
project(tensorloupe VERSION 0.1.0 LANGUAGES C CXX)

option(TENSORLOUPE_TESTS "Build the unit tests and benchmarks" ON)
option(TENSORLOUPE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TENSORLOUPE_FUZZ "Optimise a sanitized build, and add the coverage that libFuzzer follows" OFF)

include(src/cmake/compiler.cmake)
include(src/cmake/libraries.cmake)
include(src/cmake/rooms.cmake)
include(src/cmake/embed.cmake)

add_subdirectory(src)
if(TENSORLOUPE_TESTS)
  add_subdirectory(tests)
endif()
