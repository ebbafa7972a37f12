add_room(formats SMALL FLAT APART USES core catalog program)
add_rooms(flatbuffer tosa mslite openvino xmodel tflite onnx quant_info opinfo registry)
