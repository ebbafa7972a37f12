add_room(layout FAST)
