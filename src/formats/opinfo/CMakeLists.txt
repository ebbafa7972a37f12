add_room(opinfo USES formats)
