add_room(openvino USES formats LIBRARIES pugixml)
