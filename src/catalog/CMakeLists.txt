add_room(catalog SMALL APART USES core LIBRARIES flatbuffers)

set(schemas ${PROJECT_SOURCE_DIR}/schemas)
file(GLOB catalog_files CONFIGURE_DEPENDS ${schemas}/catalog/*/*.json)

# Each schemas/NAME.fbs is one wire schema. The parts that they include live in folders.
file(GLOB wire_schemas CONFIGURE_DEPENDS ${schemas}/*.fbs)
file(GLOB parts CONFIGURE_DEPENDS ${schemas}/*/*.fbs)
foreach(schema ${wire_schemas})
  cmake_path(GET schema STEM name)
  set(compiled ${CMAKE_CURRENT_BINARY_DIR}/${name}.bfbs)
  add_custom_command(OUTPUT ${compiled} DEPENDS ${schema} ${parts}
    COMMAND ${FLATC} --binary --schema --no-warnings --bfbs-builtins -o ${CMAKE_CURRENT_BINARY_DIR} ${schema})
  list(APPEND compiled_schemas ${compiled})
endforeach()
embed_files(tl_catalog schema_files "${schemas}/catalog;${CMAKE_CURRENT_BINARY_DIR}" ${catalog_files} ${compiled_schemas})
