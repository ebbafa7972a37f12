add_room_tests(core tl_core)
