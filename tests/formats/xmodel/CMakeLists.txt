add_room_tests(xmodel tl_xmodel)
