add_room(core LIBRARIES json)
