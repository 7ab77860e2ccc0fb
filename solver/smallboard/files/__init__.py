"""Reads a file of positions, as people and spreadsheets save one, and solves it as it is read."""
