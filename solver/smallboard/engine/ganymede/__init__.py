"""Ganymede for the search: its rules, guarantees and replies."""
