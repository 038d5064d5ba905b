"""A real league's season, with one set of books for the games played by hand and those played by the computer."""
