add_room(opinfo SMALL USES formats)
