add_room(quant_info USES formats)
