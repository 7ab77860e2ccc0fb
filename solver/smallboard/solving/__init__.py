"""Turns a question about a position into null-window tests, and their results into an answer."""
