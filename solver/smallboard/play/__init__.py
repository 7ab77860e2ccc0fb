"""Plays against a person, and reviews a game."""
