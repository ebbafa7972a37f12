add_room(tosa SMALL USES formats flatbuffer)
