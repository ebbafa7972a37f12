add_room(mslite USES formats)
