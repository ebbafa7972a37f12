# One target a folder ("room"), so that the linker holds the dependencies of docs/architecture.md.

function(use_our_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-designated-field-initializers
                         -Wno-missing-field-initializers -Wno-c23-extensions)
endfunction()

# Parsing the standard headers is most of the time that a small file takes to compile.
add_library(standard_headers OBJECT ${CMAKE_CURRENT_LIST_DIR}/standard_headers.cpp)
target_precompile_headers(standard_headers PRIVATE <algorithm> <array> <cmath> <functional> <map> <memory> <numeric>
                          <optional> <span> <string> <unordered_map> <unordered_set> <variant> <vector>)
# The compiled header holds its own path, so it is never cached. Given a checksum in its place, ccache still shares
# the objects that use it between clones.
set_target_properties(standard_headers PROPERTIES CXX_COMPILER_LAUNCHER "env;CCACHE_DISABLE=1")
get_target_property(header_list standard_headers PRECOMPILE_HEADERS)
file(CONFIGURE OUTPUT CMakeFiles/standard_headers.dir/cmake_pch.hxx.pch.sum CONTENT "${header_list}")

# A format's files for operators that few networks have are a unit apart, which the page fetches only when it needs to.
set(seldom_lowered "boxes|control|detection|embedding|(integer_)?lstm|legacy|loss|old_|prior|random|recurrent|regions")
string(APPEND seldom_lowered "|retired|sampling|sequence|signal|sparse|suppression|tables|tensor_lists")

# Compiles the target's sources as one unit a folder. Most of a small file's time goes to our headers and their templates,
# so this is several times faster. In return, the names in a folder's anonymous namespaces must differ.
function(join_by_folder target)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    if(source MATCHES "/src/formats/.*/lower/(${seldom_lowered})[^/]*$")
      set(group seldom)
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP UNITY_BUILD_RELOCATABLE ON)
endfunction()

# add_room(NAME [FAST|SMALL] [FLAT] [APART] [USES room...] [LIBRARIES library...])
# Makes tl_NAME from the .cpp files under the current folder; with FLAT, from those directly in it.
# With APART each file is a unit of its own: for a room of which a module takes, or scripts/chunks parts, single files.
function(add_room name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "FAST;SMALL;FLAT;APART" "" "USES;LIBRARIES")
  if(arg_FLAT)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  else()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  endif()
  add_library(tl_${name} STATIC ${sources})
  list(TRANSFORM arg_USES PREPEND tl_)
  target_link_libraries(tl_${name} PUBLIC ${arg_USES} ${arg_LIBRARIES})
  target_include_directories(tl_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  use_our_warnings(tl_${name})
  if(NOT arg_APART)
    join_by_folder(tl_${name})
  endif()
  # -Oz is for code that runs once for each node or control, and is much of what the page downloads.
  if(EMSCRIPTEN AND arg_SMALL)
    target_compile_options(tl_${name} PRIVATE -Oz)
  elseif(EMSCRIPTEN)
    set(units ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/tl_${name}.dir/Unity)
    set_source_files_properties(${units}/unity_lower_cxx.cxx ${units}/unity_seldom_cxx.cxx PROPERTIES COMPILE_OPTIONS -Oz)
  endif()
  if(arg_FAST AND CMAKE_BUILD_TYPE STREQUAL Release)
    target_compile_options(tl_${name} PRIVATE -O3)
  else()
    target_precompile_headers(tl_${name} REUSE_FROM standard_headers)
  endif()
endfunction()

# Adds those of the named folders that have a build file.
function(add_rooms)
  foreach(folder ${ARGN})
    file(GLOB build_file CONFIGURE_DEPENDS ${folder}/CMakeLists.txt)
    if(build_file)
      add_subdirectory(${folder})
    endif()
  endforeach()
endfunction()
