"""Writes a search down as a certificate."""
