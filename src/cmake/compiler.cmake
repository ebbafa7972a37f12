# Flags for everything that is compiled, ours and the libraries'.

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# Most code is not hot, and the page downloads all of it. Rooms that are hot ask for more (`FAST` in rooms.cmake).
foreach(language C CXX)
  set(CMAKE_${language}_FLAGS_RELEASE "-Os -DNDEBUG")
  set(CMAKE_${language}_FLAGS_DEBUG "-O0 -gline-tables-only")
endforeach()

# A fused multiply-add rounds once; the native and wasm builds must give the same bits.
add_compile_options(-ffp-contract=off)

# Without this, ccache cannot reuse what was compiled against a precompiled header.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:SHELL:-Xclang -fno-pch-timestamp>")

if(EMSCRIPTEN)
  add_compile_options(-msimd128 -fwasm-exceptions -Wno-version-check $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
  add_link_options(-msimd128 -fwasm-exceptions -Wno-version-check -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB
                   -sSTACK_SIZE=1MB -sDYNAMIC_EXECUTION=0)
elseif(TENSORLOUPE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  if(TENSORLOUPE_FUZZ)
    add_compile_options(-O1)
  endif()
elseif(LINUX)
  # What is built keeps working when the toolchain's folder is gone. A process may have only one unwinder, so the
  # shared library takes that from the system.
  add_link_options(-static-libstdc++ $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-static-libgcc>)
  add_compile_options(-fPIC -fno-semantic-interposition)
endif()
