"""Decides which move to try first. Nothing here proves anything."""
