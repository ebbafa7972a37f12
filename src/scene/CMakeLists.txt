add_room(scene USES core layout)
