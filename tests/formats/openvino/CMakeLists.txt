add_room_tests(openvino tl_api)
