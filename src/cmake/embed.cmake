# embed_files(TARGET FUNCTION BASE_FOLDERS FILE...)
# Defines `std::span<const tl::EmbeddedFile> tl::FUNCTION()` in TARGET. Each file is named by its path from the
# last of the list BASE_FOLDERS that holds it.
function(embed_files target function bases)
  set(arrays "")
  set(entries "")
  set(index 0)
  foreach(path ${ARGN})
    foreach(base ${bases})
      cmake_path(IS_PREFIX base ${path} holds)
      if(holds)
        file(RELATIVE_PATH name ${base} ${path})
      endif()
    endforeach()
    file(RELATIVE_PATH from_source ${CMAKE_CURRENT_BINARY_DIR} ${path})
    string(APPEND arrays "alignas(16) const unsigned char file${index}[] = {\n#embed \"${from_source}\"\n};\n")
    string(APPEND entries "  {\"${name}\", file${index}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "#include \"core/embedded_file.h\"
namespace tl {
namespace {
${arrays}const EmbeddedFile files[${index} + 1] = {
${entries}};
}
std::span<const EmbeddedFile> ${function}() { return {files, ${index}}; }
}
")
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${ARGN}")
  target_sources(${target} PRIVATE ${source})
endfunction()
