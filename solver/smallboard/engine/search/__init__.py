"""The exact search and its transposition table. It knows no game."""
