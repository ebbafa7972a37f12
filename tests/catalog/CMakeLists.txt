add_room_tests(catalog tl_catalog)
