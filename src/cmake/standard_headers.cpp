// Empty: its target exists to precompile the standard headers (rooms.cmake).
