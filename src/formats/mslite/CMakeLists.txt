add_room(mslite SMALL USES formats flatbuffer)
