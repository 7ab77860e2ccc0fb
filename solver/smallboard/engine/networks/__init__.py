"""The trained networks that judge positions, with their kernel and their weights."""
