"""Turns a question about a position into tests for the engine, and their results into answers."""
