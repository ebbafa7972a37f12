add_room(api SMALL APART USES registry io runtime analysis scene)
