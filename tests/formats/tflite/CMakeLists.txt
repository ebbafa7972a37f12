add_room_tests(tflite tl_api)
