add_room(cli FLAT USES api LIBRARIES cli11)

add_executable(tensorloupe main/main.cpp)
target_link_libraries(tensorloupe PRIVATE tl_cli)
target_compile_definitions(tensorloupe PRIVATE TENSORLOUPE_VERSION="${PROJECT_VERSION}")
use_our_warnings(tensorloupe)
set_target_properties(tensorloupe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(EMSCRIPTEN)
  set_target_properties(tensorloupe PROPERTIES SUFFIX .cjs)
  # It is installed, not downloaded for each visit, so the minutes that wasm-opt takes would buy little.
  target_link_options(tensorloupe PRIVATE -O1 -sNODERAWFS -sEXIT_RUNTIME -sENVIRONMENT=node)
endif()
