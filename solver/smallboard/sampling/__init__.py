"""Samples of positions from seeded games, with their exact scores."""
