add_room(mslite USES formats flatbuffer)
