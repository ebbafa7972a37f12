add_room(openvino USES formats)
