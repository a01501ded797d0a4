tickline_bundled_game(ctf)
