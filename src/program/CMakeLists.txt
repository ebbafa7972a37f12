add_room(program USES core)
