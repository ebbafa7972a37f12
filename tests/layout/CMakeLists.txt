add_room_tests(layout tl_layout)
