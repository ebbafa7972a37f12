add_room_tests(scene tl_scene pugixml)
