"""Builds tables and verifies them, with a Solver or by retrograde analysis."""
