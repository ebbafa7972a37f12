add_room(formats FLAT USES core catalog program)
add_rooms(flatbuffer tosa mslite openvino xmodel quant_info opinfo registry)
