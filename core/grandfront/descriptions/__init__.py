"""The rules and the position in words, for every frontend. Nothing here is worked out until it is asked for."""
