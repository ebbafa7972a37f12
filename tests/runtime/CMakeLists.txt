add_room_tests(runtime tl_runtime)
