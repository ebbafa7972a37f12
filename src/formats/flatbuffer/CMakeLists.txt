add_room(flatbuffer USES formats LIBRARIES flatbuffers)
