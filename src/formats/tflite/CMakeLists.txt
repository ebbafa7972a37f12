add_room(tflite SMALL USES formats flatbuffer io)
