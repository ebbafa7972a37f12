add_room(analysis USES core catalog)
