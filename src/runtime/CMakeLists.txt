add_room(runtime USES core program kernels)
