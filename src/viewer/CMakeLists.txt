add_subdirectory(message)

add_room(viewer SMALL FLAT USES message catalog analysis scene LIBRARIES imgui)
file(GLOB parts CONFIGURE_DEPENDS canvas/*.cpp compare/*.cpp panels/*.cpp shell/*.cpp ui/*.cpp)
target_sources(tl_viewer PRIVATE ${parts})
join_by_folder(tl_viewer)
target_compile_definitions(tl_viewer PUBLIC IMGUI_DEFINE_MATH_OPERATORS)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
embed_files(tl_viewer shader_files ${PROJECT_SOURCE_DIR}/shaders ${shaders})
