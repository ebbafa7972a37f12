add_room(registry USES tosa mslite openvino xmodel quant_info opinfo)
