add_room_tests(api tl_api)
