add_room(kernels FAST APART USES core)

# An engine without relaxed SIMD rejects a module that has any, so the kernels are built a second time with it.
if(EMSCRIPTEN)
  get_target_property(sources tl_kernels SOURCES)
  add_library(relaxed_kernels OBJECT EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(relaxed_kernels PUBLIC tl_core)
  target_compile_options(relaxed_kernels PRIVATE -O3 PUBLIC -mrelaxed-simd)
  target_link_options(relaxed_kernels INTERFACE -mrelaxed-simd)
endif()

# Objects that are linked by name come before the archive of tl_kernels, so nothing is taken from that.
function(use_relaxed_simd target)
  target_link_libraries(${target} PRIVATE relaxed_kernels)
endfunction()
