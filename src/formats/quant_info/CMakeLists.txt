add_room(quant_info SMALL USES formats)
