# Targets for the libraries that we use. Their own build files are not run: we compile the few sources that we need.

include(FetchContent)

# Takes a library from the folder that set-up unpacked, or else from its makers' release.
macro(find_source name repository release)
  string(TOUPPER ${name} upper_name)
  if(TENSORLOUPE_SOURCES AND EXISTS ${TENSORLOUPE_SOURCES}/${name})
    set(FETCHCONTENT_SOURCE_DIR_${upper_name} ${TENSORLOUPE_SOURCES}/${name})
  endif()
  FetchContent_Declare(${name} GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${release} GIT_SHALLOW ON
                       SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${name})
endmacro()

function(add_source_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;INCLUDES")
  list(TRANSFORM arg_SOURCES PREPEND ${${name}_SOURCE_DIR}/)
  list(TRANSFORM arg_INCLUDES PREPEND ${${name}_SOURCE_DIR}/)
  file(GLOB sources ${arg_SOURCES})
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${name} SYSTEM PUBLIC ${arg_INCLUDES})
  target_compile_options(${name} PRIVATE -w)
endfunction()

# The toolchain's include folder also holds native headers that must not reach a wasm build, so each header-only
# library gets a folder with one link in it.
function(add_header_library name folder)
  find_path(${name}_PARENT ${folder} HINTS ${TENSORLOUPE_PREFIX}/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  set(private_folder ${PROJECT_BINARY_DIR}/headers/${name})
  file(MAKE_DIRECTORY ${private_folder})
  file(CREATE_LINK ${${name}_PARENT}/${folder} ${private_folder}/${folder} SYMBOLIC)
  add_library(${name} INTERFACE)
  target_include_directories(${name} SYSTEM INTERFACE ${private_folder})
endfunction()

add_header_library(json nlohmann)
add_header_library(cli11 CLI)
add_header_library(doctest doctest)
find_program(FLATC flatc HINTS ${TENSORLOUPE_PREFIX}/bin REQUIRED)

find_source(flatbuffers google/flatbuffers v23.5.26)
add_source_library(flatbuffers SOURCES src/idl_parser.cpp src/reflection.cpp src/util.cpp INCLUDES include)
target_compile_definitions(flatbuffers PUBLIC FLATBUFFERS_NO_ABSOLUTE_PATH_RESOLUTION)

find_source(pugixml zeux/pugixml v1.14)
add_source_library(pugixml SOURCES src/pugixml.cpp INCLUDES src)
target_compile_definitions(pugixml PUBLIC PUGIXML_NO_XPATH PUGIXML_NO_STL)
target_compile_options(pugixml PRIVATE -O2)

find_source(protozero mapbox/protozero v1.8.1)
add_library(protozero INTERFACE)
target_include_directories(protozero SYSTEM INTERFACE ${protozero_SOURCE_DIR}/include)

find_source(zlib madler/zlib v1.3.1)
add_source_library(zlib INCLUDES . contrib/minizip
  SOURCES adler32.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c contrib/minizip/ioapi.c
          contrib/minizip/unzip.c contrib/minizip/zip.c)
target_compile_definitions(zlib PRIVATE NOCRYPT NOUNCRYPT USE_FILE32API $<$<BOOL:${EMSCRIPTEN}>:DYNAMIC_CRC_TABLE>)

if(EMSCRIPTEN)
  find_source(sdl2 libsdl-org/SDL release-2.32.4)
  add_source_library(sdl2 INCLUDES include
    SOURCES src/*.c src/atomic/*.c src/cpuinfo/*.c src/events/*.c src/file/*.c src/haptic/*.c src/haptic/dummy/*.c
            src/libm/*.c src/loadso/dlopen/*.c src/locale/*.c src/locale/emscripten/*.c src/misc/*.c
            src/misc/emscripten/*.c src/render/*.c src/render/software/*.c src/stdlib/*.c src/thread/*.c
            src/thread/generic/*.c src/timer/*.c src/timer/unix/*.c src/video/*.c src/video/emscripten/*.c
            src/video/yuv2rgb/*.c)
  # See also src/viewer/unused_sdl.cpp.
  target_compile_definitions(sdl2 PRIVATE SDL_AUDIO_DISABLED SDL_JOYSTICK_DISABLED SDL_RENDER_DISABLED SDL_SENSOR_DISABLED
                             SDL_LEAN_AND_MEAN eglGetProcAddress=find_no_gl_function)

  find_source(imgui ocornut/imgui v1.92.2b)
  add_source_library(imgui INCLUDES . backends misc/cpp
    SOURCES imgui.cpp imgui_draw.cpp imgui_tables.cpp imgui_widgets.cpp backends/imgui_impl_sdl2.cpp
            backends/imgui_impl_opengl3.cpp misc/cpp/imgui_stdlib.cpp)
  target_link_libraries(imgui PUBLIC sdl2)
  target_compile_definitions(imgui PUBLIC IMGUI_IMPL_OPENGL_ES3 IMGUI_USE_WCHAR32 IMGUI_DISABLE_DEMO_WINDOWS
    IMGUI_DISABLE_DEBUG_TOOLS IMGUI_DISABLE_DEFAULT_FONT IMGUI_DISABLE_FILE_FUNCTIONS IMGUI_DISABLE_OBSOLETE_FUNCTIONS
    # WebGL cannot offset indices, so with 16 bits a window would hold only 16,000 glyphs.
    ImDrawIdx=unsigned)
  target_compile_options(sdl2 PRIVATE -Oz)
  target_compile_options(imgui PRIVATE -Oz)
endif()
