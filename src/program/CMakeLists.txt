add_room(program SMALL USES core)
