add_room_tests(analysis tl_analysis tl_opinfo)
