add_room_tests(program tl_program)
