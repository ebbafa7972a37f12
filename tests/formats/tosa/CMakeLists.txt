add_room_tests(tosa tl_tosa tl_api)
