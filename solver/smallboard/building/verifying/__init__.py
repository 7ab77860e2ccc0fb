"""Checks that a table is right, in parts that any core or cluster can take on."""
