add_room_tests(kernels tl_kernels)
