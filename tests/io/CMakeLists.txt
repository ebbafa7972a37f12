add_room_tests(io tl_io)
