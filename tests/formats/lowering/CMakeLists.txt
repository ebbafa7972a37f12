add_room_tests(lowering tl_api)
