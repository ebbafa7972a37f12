add_room(onnx SMALL USES formats LIBRARIES protozero)
