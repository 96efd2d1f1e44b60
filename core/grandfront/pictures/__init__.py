"""How a game looks: its map, its colours and icons, and a position drawn with them. No rule reads any of it."""
