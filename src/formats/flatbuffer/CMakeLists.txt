add_room(flatbuffer SMALL USES formats LIBRARIES flatbuffers)
