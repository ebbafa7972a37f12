# A module links only the files that it calls, so one that never runs a model carries no kernels.
add_room(api USES registry)
foreach(room io runtime analysis scene)
  if(TARGET tl_${room})
    target_link_libraries(tl_api PUBLIC tl_${room})
  endif()
endforeach()
