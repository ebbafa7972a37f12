# The C++ library, and what `cmake --install` leaves. It is a shared library that exports one class, so that our copies
# of FlatBuffers, zlib and the C++ runtime cannot clash with a user's.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

add_library(library SHARED convert.cpp model.cpp)
target_sources(library PUBLIC FILE_SET HEADERS BASE_DIRS include
               FILES include/tensorloupe/error.h include/tensorloupe/graph.h include/tensorloupe/model.h
                     include/tensorloupe/tensor.h)
# For users whose CMake is older than file sets.
target_include_directories(library INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(library PRIVATE tl_api)
target_compile_features(library PUBLIC cxx_std_17)
use_our_warnings(library)
set_target_properties(library PROPERTIES OUTPUT_NAME tensorloupe EXPORT_NAME tensorloupe VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(LINUX)
  target_link_options(library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tensorloupe)
write_basic_package_version_file(tensorloupe-config-version.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS library EXPORT tensorloupe FILE_SET HEADERS)
install(TARGETS tensorloupe)
install(EXPORT tensorloupe NAMESPACE tensorloupe:: FILE tensorloupe-config.cmake DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tensorloupe-config-version.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
# scripts/build gathers the notices of the libraries.
install(FILES ${PROJECT_SOURCE_DIR}/build/npm/NOTICES.txt TYPE DOC OPTIONAL)
