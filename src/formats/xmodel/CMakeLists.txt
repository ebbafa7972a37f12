add_room(xmodel USES formats)
