add_room(io USES core LIBRARIES zlib)
