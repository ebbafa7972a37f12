# The three wasm modules of the page. scripts/bundle.ts takes them from build/wasm/modules.
option(TENSORLOUPE_QUICK_LINK "Link the page's modules without wasm-opt: larger, but in seconds" OFF)

# add_module(NAME ENVIRONMENT LIBRARY...) makes NAME_module from the folder NAME.
function(add_module name environment)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  set(target ${name}_module)
  add_executable(${target} ${sources} door.cpp)
  target_link_libraries(${target} PRIVATE tl_message ${ARGN})
  target_precompile_headers(${target} REUSE_FROM standard_headers)
  use_our_warnings(${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .mjs
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/modules)
  target_link_options(${target} PRIVATE --no-entry -sMODULARIZE -sEXPORT_ES6 -sFILESYSTEM=0 -sENVIRONMENT=${environment}
                      $<$<BOOL:${TENSORLOUPE_QUICK_LINK}>:-O1>)
endfunction()

add_module(viewer web tl_viewer)
target_link_options(viewer_module PRIVATE -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2
                    -sEXPORTED_RUNTIME_METHODS=HEAPU8,specialHTMLTargets)

foreach(worker decoder executor)
  add_module(${worker} worker tl_api)
  target_sources(${worker}_module PRIVATE worker.cpp)
  target_link_options(${worker}_module PRIVATE -sEXPORTED_RUNTIME_METHODS=HEAPU8)
endforeach()

add_custom_target(modules DEPENDS viewer_module decoder_module executor_module)
add_custom_target(products DEPENDS modules tensorloupe)

# For the notices of the libraries' licences.
foreach(library sdl2 imgui flatbuffers pugixml protozero zlib)
  FetchContent_GetProperties(${library})
  list(APPEND source_folders "\"${library}\": \"${${library}_SOURCE_DIR}\"")
endforeach()
list(JOIN source_folders ", " source_folders)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/modules/sources.json CONTENT "{${source_folders}}\n")
