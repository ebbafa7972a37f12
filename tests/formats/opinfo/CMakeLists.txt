add_room_tests(opinfo tl_opinfo)
