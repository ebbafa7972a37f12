add_library(fuzz_targets STATIC fuzzer/targets.cpp)
target_link_libraries(fuzz_targets PUBLIC tl_api)
target_include_directories(fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR}/tests)
use_our_warnings(fuzz_targets)

add_room_tests(fuzz fuzz_targets)

if(TENSORLOUPE_FUZZ)
  set(coverage -fsanitize-coverage=edge,inline-8bit-counters,pc-table,trace-cmp
               -fsanitize-coverage-ignorelist=${CMAKE_CURRENT_SOURCE_DIR}/fuzzer/not_followed.txt)
  foreach(room io flatbuffer formats program tosa mslite openvino xmodel tflite onnx quant_info opinfo runtime)
    target_compile_options(tl_${room} PRIVATE ${coverage})
  endforeach()
  set_source_files_properties(${PROJECT_SOURCE_DIR}/src/api/side_file.cpp TARGET_DIRECTORY tl_api
                              PROPERTIES COMPILE_OPTIONS "${coverage}")

  add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer/main.cpp fuzzer/mutate.cpp)
  target_link_libraries(fuzzer PRIVATE fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  use_our_warnings(fuzzer)
endif()
