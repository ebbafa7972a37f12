# The wasm modules of the page. scripts/bundle.ts takes them from build/wasm/modules.
option(TENSORLOUPE_QUICK_LINK "Link the page's modules without wasm-opt: larger, but in seconds" OFF)
set(modules ${PROJECT_BINARY_DIR}/modules)

file(GLOB families CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/schemas/catalog ${PROJECT_SOURCE_DIR}/schemas/catalog/*)
list(JOIN families " " families)
set_source_files_properties(fetched_families.cpp PROPERTIES COMPILE_DEFINITIONS "TENSORLOUPE_FAMILIES=\"${families}\"")

# add_bindings(NAME USES library... SOURCES pattern...) makes the objects NAME_bindings.
function(add_bindings name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;SOURCES")
  file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
  add_library(${name}_bindings OBJECT ${sources} door.cpp fetched_families.cpp)
  target_link_libraries(${name}_bindings PUBLIC tl_message ${arg_USES})
  target_precompile_headers(${name}_bindings REUSE_FROM standard_headers)
  target_compile_options(${name}_bindings PRIVATE -Oz)
  use_our_warnings(${name}_bindings)
endfunction()

# add_module(TARGET NAME FOLDER OPTION...) links NAME_bindings as FOLDER/NAME.mjs.
function(add_module target name folder)
  add_executable(${target})
  target_link_libraries(${target} PRIVATE ${name}_bindings)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .mjs RUNTIME_OUTPUT_DIRECTORY ${folder})
  target_link_options(${target} PRIVATE --no-entry -sMODULARIZE -sEXPORT_ES6 -sFILESYSTEM=0 -sTEXTDECODER=2
                      -sINCOMING_MODULE_JS_API=canvas,instantiateWasm ${ARGN}
                      $<IF:$<BOOL:${TENSORLOUPE_QUICK_LINK}>,-O1,-Oz>)
endfunction()

add_bindings(viewer USES tl_viewer SOURCES viewer/*.cpp)
add_module(viewer_module viewer ${modules} -sENVIRONMENT=web -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2
           -sGL_ENABLE_GET_PROC_ADDRESS=0 -sGL_TRACK_ERRORS=0 -sEXPORTED_RUNTIME_METHODS=HEAPU8,specialHTMLTargets)
add_custom_target(modules DEPENDS viewer_module)

# The workers' module, for each kind of SIMD. It is cut into chunks by the names of its functions, so only
# small ones are inlined.
add_bindings(engine USES tl_api SOURCES engine_module.cpp requested_inputs.cpp worker.cpp decoder/*.cpp executor/*.cpp)
file(GLOB chunk_scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scripts/chunks/*.ts ${PROJECT_SOURCE_DIR}/src/formats/*/download.json)
foreach(simd baseline relaxed)
  add_module(${simd}_engine engine ${modules}/${simd} -sENVIRONMENT=worker -sEXPORTED_RUNTIME_METHODS=HEAPU8
             -sALLOW_TABLE_GROWTH -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=200
             --profiling-funcs -Wl,--no-demangle)
  add_custom_command(OUTPUT ${modules}/${simd}/chunks/engine.wasm DEPENDS ${simd}_engine ${chunk_scripts}
    COMMAND node ${PROJECT_SOURCE_DIR}/scripts/chunks/main.ts ${PROJECT_BINARY_DIR} ${modules}/${simd})
  add_custom_target(${simd}_chunks DEPENDS ${modules}/${simd}/chunks/engine.wasm)
  add_dependencies(modules ${simd}_chunks)
endforeach()
use_relaxed_simd(relaxed_engine)

add_custom_target(products DEPENDS modules tensorloupe)

# For the notices of the libraries' licences.
foreach(library sdl2 imgui flatbuffers pugixml protozero zlib)
  FetchContent_GetProperties(${library})
  list(APPEND source_folders "\"${library}\": \"${${library}_SOURCE_DIR}\"")
endforeach()
list(JOIN source_folders ", " source_folders)
file(CONFIGURE OUTPUT ${modules}/sources.json CONTENT "{${source_folders}}\n")
