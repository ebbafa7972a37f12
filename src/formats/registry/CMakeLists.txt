add_room(registry USES io tosa mslite openvino xmodel tflite onnx quant_info opinfo)
