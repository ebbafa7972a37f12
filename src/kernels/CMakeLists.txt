add_room(kernels FAST USES core)
