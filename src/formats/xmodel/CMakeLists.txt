add_room(xmodel USES formats LIBRARIES protozero)
