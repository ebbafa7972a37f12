add_rooms(core io catalog program formats kernels runtime analysis layout scene api cli)
if(EMSCRIPTEN)
  add_rooms(viewer bindings)
endif()
