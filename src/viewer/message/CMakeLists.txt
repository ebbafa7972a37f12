# Its own target, so that the workers can speak to the viewer without linking it.
add_room(message USES core)
