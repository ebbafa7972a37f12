add_room(tosa USES formats flatbuffer)
