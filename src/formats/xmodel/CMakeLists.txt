add_room(xmodel SMALL USES formats LIBRARIES protozero)
