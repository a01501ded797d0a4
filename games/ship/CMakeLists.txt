tickline_bundled_game(ship)
