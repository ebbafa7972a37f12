add_room(cli FLAT USES api LIBRARIES cli11)

# For `render --output FILE.html`. scripts/bundle.ts makes it from the wasm build; without it, only that is refused.
set(standalone ${PROJECT_SOURCE_DIR}/build/standalone)
file(GLOB report CONFIGURE_DEPENDS ${standalone}/report.html)
embed_files(tl_cli report_files ${standalone} ${report})

add_library(main_object OBJECT main/main.cpp)
target_link_libraries(main_object PUBLIC tl_cli)
target_compile_definitions(main_object PRIVATE TENSORLOUPE_VERSION="${PROJECT_VERSION}")
use_our_warnings(main_object)

function(add_command_line name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE main_object)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  if(EMSCRIPTEN)
    set_target_properties(${name} PROPERTIES SUFFIX .cjs)
    # It is installed, not downloaded for each visit, so the minutes that wasm-opt takes would buy little.
    target_link_options(${name} PRIVATE -O1 -sNODERAWFS -sEXIT_RUNTIME -sENVIRONMENT=node)
  endif()
endfunction()

add_command_line(tensorloupe)
